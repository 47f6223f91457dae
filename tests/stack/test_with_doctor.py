"""The doctor on a sound stack, and on one with each fault that a first deploy may have."""

from tests.support.api import Api

from .doctor import Doctor


def test_every_check_holds_on_a_sound_stack_and_no_job_is_left(api, slow_work):
    checks = slow_work["doctor"].checks()
    assert [check["ok"] for check in checks] == [True] * 7, checks
    assert "ringback doctor" not in [job["name"] for job in api.everything("/scheduled-jobs")]


def test_with_the_rule_off_it_names_the_rule(slow_work):
    assert (
        "the EventBridge rule NAME-tick is enabled" in slow_work["doctor without ticks"].failure()
    )


def test_with_the_mapping_off_it_names_the_mapping_and_leaves_nothing(aws, slow_work, stalled):
    assert "event source mapping" in slow_work["doctor without workers"].failure()
    assert stalled.api.everything("/scheduled-jobs") == []
    assert stalled.objects() == []


def test_with_a_wrong_api_key_it_names_the_key(api):
    assert "RINGBACK_API_KEY is not a key" in Doctor(Api(api.url, "x" * 48)).failure()


def test_with_a_wrong_encryption_key_it_names_that_key(aws, stalled):
    arn = stalled.outputs["EncryptionKeyArn"]
    aws.client("secretsmanager").put_secret_value(SecretId=arn, SecretString="y" * 48)
    stalled.update(RestartToken="1")
    assert "encryption key does not fit its data" in Doctor(stalled.api).failure()
