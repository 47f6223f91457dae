directory: [infra]
framework: [cloudformation, terraform]
skip-path: [cdk]
skip-download: true
compact: true
quiet: true
skip-check:
  # Keys of the customer's own in KMS. Everything is encrypted at rest under AWS's keys, and Ringback
  # encrypts secrets and header values itself. KMS would add a cost to every request.
  - CKV_AWS_119 # the table
  - CKV_AWS_149 # secrets
  - CKV_AWS_158 # log groups
  - CKV_AWS_173 # environment variables, which hold no secret
  - CKV_AWS_27 # queues: the check does not see SqsManagedSseEnabled, and messages hold only ids
  # Only the functions' roles reach the bucket, and an access log would need a second bucket.
  - CKV_AWS_18
  # The module's CloudFormation stacks each hold one secret or bucket; there is nothing to notify about.
  - CKV_AWS_124
  # A new account cannot reserve concurrency. Parameters set the caps.
  - CKV_AWS_115
  # Only the poller is invoked asynchronously, and a lost tick is made up by the next.
  - CKV_AWS_116
  # The functions call the internet; a VPC would need a NAT gateway, at ten times the idle cost.
  - CKV_AWS_117
  # Code signing needs a signing profile that belongs to whoever deploys.
  - CKV_AWS_272
  # The api function checks the key, as it does outside AWS.
  - CKV_AWS_309
  # Log retention is a parameter, and defaults to the 30 days that jobs are kept.
  - CKV_AWS_338
  # The functions send no traces. Log lines carry the job's id and correlation id.
  - CKV_AWS_50
