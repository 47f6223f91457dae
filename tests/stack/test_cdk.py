"""The construct, packed from the release archive and synthesised as an application would."""

import json
import re
import shutil

import pytest

from tests.support import manual
from tests.support.harness import ROOT, TOOLS, run

from .template import FUNCTIONS, of_type, source

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def app(tmp_path_factory, release):
    """A folder where the packed construct is installed."""
    app, construct = tmp_path_factory.mktemp("cdk"), release / "infra/cdk"
    quiet = ("--no-audit", "--no-fund", "--no-update-notifier")
    run("npm", "ci", *quiet, cwd=construct)
    run("npm", "pack", *quiet, "--pack-destination", app, cwd=construct)
    run("tar", "-xzf", *app.glob("*.tgz"), cwd=app)
    (app / "node_modules").mkdir()
    (app / "package").rename(app / "node_modules/ringback-cdk")
    for peer in "aws-cdk-lib", "constructs", "@types", ".bin":
        (app / "node_modules" / peer).symlink_to(construct / "node_modules" / peer)
    return app


def compile_in(app, file):
    options = ("--strict", "--skipLibCheck", "--module", "node16", "--types", "node")
    run(app / "node_modules/.bin/tsc", *options, file, cwd=app)


@pytest.fixture(scope="module")
def assembly(app, release, aws):
    compile_in(app, shutil.copy(ROOT / "tests/stack/cdk_app.ts", app))
    run("node", "cdk_app.js", release / "lambda", "out", cwd=app, env=aws.environment)
    return app / "out"


def test_the_manuals_example_compiles(app):
    [example] = manual.blocks("docs/deploying.md", "ts")
    imports, body = example.split("\n\n", 1)
    (app / "example.ts").write_text(f"""{imports}
        import type * as cdk from "aws-cdk-lib";
        function f(this: cdk.Stack, alarmTopic: cdk.aws_sns.Topic, shop: cdk.aws_lambda.Function) {{
            {body}
        }}""")
    compile_in(app, "example.ts")


def test_the_construct_has_the_releases_version(app, release):
    package = json.loads((app / "node_modules/ringback-cdk/package.json").read_text())
    assert release.name.startswith(f"ringback-{package['version']}-linux")


def test_the_synthesised_templates_lint(assembly, aws):
    templates = list(assembly.glob("*.template.json"))
    assert len(templates) == 3
    run(TOOLS / "python/bin/cfn-lint", *templates, env=aws.environment)


def test_each_parameter_has_a_property_and_each_attribute_an_output(assembly):
    text = (assembly / "Shop.template.json").read_text()
    plain, tuned = of_type(json.loads(text)["Resources"], "AWS::CloudFormation::Stack")
    assert not plain.get("Parameters")
    assert tuned["Parameters"].keys() == source()["Parameters"].keys()
    assert tuned["Parameters"]["AllowNetworks"] == "127.0.0.0/8,::1/128"
    assert tuned["Parameters"]["LatenessAlarmMs"] == "5000"
    read = set(re.findall(r'"Outputs\.(\w+)"', text))
    assert len(read) == 6
    assert read <= source()["Outputs"].keys()


def test_the_nested_stack_is_the_template_with_its_code_as_assets(assembly):
    [path] = assembly.glob("ShopPlain*.nested.template.json")
    # The two spellings of GetAtt.
    text = re.sub(r'("Fn::GetAtt": ?)"(\w+)\.(\w+)"', r'\1["\2", "\3"]', path.read_text())
    nested, template = json.loads(text), source()
    for function in FUNCTIONS:
        name = f"{function.title()}Function"
        code = nested["Resources"][name]["Properties"].pop("CodeUri")
        assert (assembly / f"asset.{code['Key']}").is_file()
        del template["Resources"][name]["Properties"]["CodeUri"]
    for section in "Transform", "Globals", "Conditions", "Resources", "Outputs":
        assert nested[section] == template[section]
