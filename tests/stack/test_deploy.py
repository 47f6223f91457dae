"""What `make deploy` finds out before and after it runs SAM."""

import json
import sys

import pytest

from tests.support.harness import ROOT, eventually, run


def deploy(environment, *arguments):
    return run(sys.executable, ROOT / "infra/deploy.py", *arguments, env=environment)


def without(environment, *prefixes):
    return {name: value for name, value in environment.items() if not name.startswith(prefixes)}


def test_the_region_is_the_one_that_the_aws_cli_would_use(aws, tmp_path):
    config = tmp_path / "config"
    config.write_text("[default]\nregion = eu-south-1\n[profile work]\nregion = eu-north-1\n")
    environment = without(aws.environment, "AWS_REGION", "AWS_DEFAULT_REGION")
    with pytest.raises(RuntimeError, match="No AWS region is set"):
        deploy(environment, "new")
    for name, value, region in [
        ("AWS_CONFIG_FILE", str(config), "eu-south-1"),
        ("AWS_PROFILE", "work", "eu-north-1"),
        ("AWS_DEFAULT_REGION", "eu-west-1", "eu-west-1"),
        ("AWS_REGION", "eu-west-3", "eu-west-3"),
    ]:
        environment[name] = value
        assert deploy(environment, "new") == f"The stack new will be deployed in {region}.\n"


def test_missing_credentials_are_named(aws):
    with pytest.raises(RuntimeError, match="No AWS credentials were found"):
        deploy(without(aws.environment, "AWS_ACCESS", "AWS_SECRET"), "new")


@pytest.mark.parametrize(("goal", "disabled"), [("deploy", ""), ("test", "true")])
def test_only_a_deploy_may_use_an_instances_role(aws, goal, disabled):
    """The first goal shows the environment of recipes, and stops make before the second runs."""
    show = 'show: ; @echo "disabled=$$AWS_EC2_METADATA_DISABLED."; false'
    environment = without(aws.environment, "AWS_EC2_METADATA_DISABLED", "MAKE", "MFLAGS")
    with pytest.raises(RuntimeError, match=f"\ndisabled={disabled}\\."):
        run("make", "--eval", show, "show", goal, env=environment)


def test_a_stack_whose_first_deploy_was_rolled_back_is_explained_and_sam_is_not_run(aws):
    cloudformation = aws.client("cloudformation")
    url = {"Type": "AWS::Lambda::Url", "Properties": {"TargetFunctionArn": "no-such-function"}}
    broken = {"Resources": {"Broken": url}}
    cloudformation.create_stack(StackName="broken", TemplateBody=json.dumps(broken))

    def is_rolled_back():
        [stack] = cloudformation.describe_stacks(StackName="broken")["Stacks"]
        return stack["StackStatus"] == "ROLLBACK_COMPLETE"

    eventually("the rollback", is_rolled_back)
    with pytest.raises(RuntimeError) as refusal:
        deploy(aws.environment, "broken", "echo", "SAM", "ran")
    assert "\n  Broken: " in str(refusal.value)
    assert "delete-stack --region us-east-1 --stack-name broken" in str(refusal.value)
    assert "SAM ran" not in str(refusal.value)


def test_a_deploy_gives_sam_the_region_and_ends_with_how_to_run_the_doctor(aws, stack):
    printed = deploy(aws.environment, stack.name, "echo", "sam")
    assert printed.startswith("sam --region us-east-1\n")
    assert f"export RINGBACK_URL={stack.outputs['Url']}\n" in printed
    assert stack.outputs["OperatorKeyArn"] in printed
    assert stack.api.key not in printed
    assert printed.endswith("doctor --full\n")
