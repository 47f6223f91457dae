AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Ringback, scheduled HTTP callbacks and signed webhook events

Parameters:
  Name:
    Type: String
    Default: ringback
    AllowedPattern: "[A-Za-z][A-Za-z0-9-]{0,39}"
    Description: Starts the names of functions, queues and alarms. Unique in the account and region.
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
    Description: What the Lambda zips were built for.
  AllowNetworks:
    Type: String
    Default: ""
    AllowedPattern: "[0-9A-Fa-f:./, ]*"
    Description: CIDRs, with commas between, that are exempt from the outbound guard.
  AllowJobNetworks:
    Type: String
    Default: ""
    AllowedPattern: "[0-9A-Fa-f:./, ]*"
    Description: CIDRs, with commas between, that jobs may call although endpoints may not.
  DefaultTimeZone:
    Type: String
    Default: Europe/Rome
    AllowedPattern: "[A-Za-z0-9_+/-]+"
    Description: The IANA zone of a schedule that names none.
  JobHeaderPrefix:
    Type: String
    Default: Ringback
    AllowedPattern: "[A-Za-z0-9-]+"
    Description: Starts the names of the headers on a job's callback.
  EventHeaderPrefix:
    Type: String
    Default: X-Ringback
    AllowedPattern: "[A-Za-z0-9-]+"
    Description: Starts the names of the headers on an event's delivery.
  LogLevel:
    Type: String
    Default: info
    AllowedValues: [error, warn, info, debug]
    Description: The least severe level that is logged.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653]
    Description: How long logs are kept.
  ApiRateLimit:
    Type: Number
    Default: 1000
    MinValue: 1
    Description: The most API requests a second, all callers together.
  ApiReservedConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: Concurrency set aside for the api function, and its cap. 0 sets none aside, as a new account requires.
  DeliveryMaxConcurrency:
    Type: String
    Default: "0"
    AllowedPattern: 0|[2-9]|[1-9][0-9]{1,2}|1000
    ConstraintDescription: must be 0, or 2 to 1000
    Description: The most delivery invocations at once, 2 to 1000. 0 leaves the account's limit.
  DeliveryMemoryMb:
    Type: Number
    Default: 512
    MinValue: 512
    MaxValue: 10240
    Description: The delivery function's memory, which also sets its share of a processor. A new account may allow no more than 512.
  WarmWriteUnits:
    Type: String
    Default: "0"
    AllowedPattern: 0|[4-9][0-9]{3}|[1-9][0-9]{4,}
    ConstraintDescription: must be 0, or at least 4000
    Description: Writes a second that the table and each index are prepared for, at least 4000. Billed once, and cannot be lowered. 0 leaves DynamoDB's default. It does not apply to an ExistingTable.
  AlarmTopicArn:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:sns:.+)?
    Description: An SNS topic that alarms notify.
  LatenessAlarmMs:
    Type: Number
    Default: 60000
    MinValue: 1
    Description: The 90th percentile of lateness above which the late alarm rings.
  RunawayAlarmInvocations:
    Type: Number
    Default: 10000
    MinValue: 1
    Description: Delivery invocations a minute above which the runaway alarm rings.
  CreateDashboard:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether to make a CloudWatch dashboard, which costs more than the rest of an idle stack.
  ExistingTable:
    Type: String
    Default: ""
    AllowedPattern: "([A-Za-z0-9_.-]{3,255})?"
    Description: The name of a restored or retained table, to use in place of a new one.
  ExistingEncryptionKeyArn:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:secretsmanager:.+)?
    Description: The ARN of the secret that holds that table's encryption key, to use in place of a new one.
  ExistingBucket:
    Type: String
    Default: ""
    AllowedPattern: "([a-z0-9.-]{3,63})?"
    Description: The name of the retained bucket that holds that table's large payloads, to use in place of a new one.
  RestartToken:
    Type: String
    Default: ""
    Description: Any change restarts the functions, which read their keys only when they start.

Conditions:
  NewTable: !Equals [!Ref ExistingTable, ""]
  NewEncryptionKey: !Equals [!Ref ExistingEncryptionKeyArn, ""]
  NewBucket: !Equals [!Ref ExistingBucket, ""]
  Warm: !Not [!Equals [!Ref WarmWriteUnits, "0"]]
  ReserveApi: !Not [!Equals [!Ref ApiReservedConcurrency, "0"]]
  CapDelivery: !Not [!Equals [!Ref DeliveryMaxConcurrency, "0"]]
  Notify: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  WithDashboard: !Equals [!Ref CreateDashboard, "true"]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    Environment:
      Variables:
        RINGBACK_STACK: !Ref Name
        RINGBACK_TABLE: !If [NewTable, !Ref Table, !Ref ExistingTable]
        RINGBACK_BUCKET: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
        RINGBACK_QUEUE_URL: !Ref Queue
        RINGBACK_LOG: !Ref LogLevel
        RINGBACK_ALLOW_NETWORKS: !Ref AllowNetworks
        RINGBACK_ALLOW_JOB_NETWORKS: !Ref AllowJobNetworks
        RINGBACK_DEFAULT_TIME_ZONE: !Ref DefaultTimeZone
        RINGBACK_JOB_HEADER_PREFIX: !Ref JobHeaderPrefix
        RINGBACK_EVENT_HEADER_PREFIX: !Ref EventHeaderPrefix
        RESTART_TOKEN: !Ref RestartToken

Resources:
  # ---- Data. The table, the bucket and the key to the secrets outlive the stack.

  Table:
    Type: AWS::DynamoDB::Table
    Condition: NewTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: duePk, AttributeType: S}
        - {AttributeName: dueAt, AttributeType: N}
        - {AttributeName: listPk, AttributeType: S}
        - {AttributeName: listSk, AttributeType: S}
        - {AttributeName: groupPk, AttributeType: S}
        - {AttributeName: groupSk, AttributeType: S}
        - {AttributeName: labelPk, AttributeType: S}
        - {AttributeName: labelSk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: duePk, KeyType: HASH}
            - {AttributeName: dueAt, KeyType: RANGE}
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [queued, receiver]}
          WarmThroughput: !If [Warm, {WriteUnitsPerSecond: !Ref WarmWriteUnits}, !Ref AWS::NoValue]
        - IndexName: list
          KeySchema:
            - {AttributeName: listPk, KeyType: HASH}
            - {AttributeName: listSk, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
          WarmThroughput: !If [Warm, {WriteUnitsPerSecond: !Ref WarmWriteUnits}, !Ref AWS::NoValue]
        - IndexName: group
          KeySchema:
            - {AttributeName: groupPk, KeyType: HASH}
            - {AttributeName: groupSk, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
          WarmThroughput: !If [Warm, {WriteUnitsPerSecond: !Ref WarmWriteUnits}, !Ref AWS::NoValue]
        - IndexName: label
          KeySchema:
            - {AttributeName: labelPk, KeyType: HASH}
            - {AttributeName: labelSk, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
          WarmThroughput: !If [Warm, {WriteUnitsPerSecond: !Ref WarmWriteUnits}, !Ref AWS::NoValue]
      WarmThroughput: !If [Warm, {WriteUnitsPerSecond: !Ref WarmWriteUnits}, !Ref AWS::NoValue]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Bucket:
    Type: AWS::S3::Bucket
    Condition: NewBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      # The poller deletes a payload once no record needs it. It then stays for as long as the table
      # can be restored, as an old version that no function can read.
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Id: deleted-payloads
            Status: Enabled
            ExpiredObjectDeleteMarker: true
            NoncurrentVersionExpiration:
              NoncurrentDays: 35
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}

  EncryptionKey:
    Type: AWS::SecretsManager::Secret
    Condition: NewEncryptionKey
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Ringback's encryption key. The table and its backups are unusable without it.
      # Letters and digits. Never edit this: every existing stack would be given a new key.
      GenerateSecretString:
        PasswordLength: 48
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  OperatorKey:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Ringback's operator key.
      GenerateSecretString:
        PasswordLength: 48
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-due
      # Just over the delivery function's time-out, so that a failed batch comes back soon.
      VisibilityTimeout: 420
      MessageRetentionPeriod: 345600
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-dead
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  # ---- The api function and its gateway.
  # In each role, a statement whose Sid starts with Lambda is used by Lambda itself, not by our code.

  ApiLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${Name}-api
      RetentionInDays: !Ref LogRetentionDays

  ApiRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: ringback
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ApiLogs.Arn
              - Sid: Items
                Effect: Allow
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
                Resource: !Sub
                  - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
                  - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Sid: Indexes
                Effect: Allow
                Action: dynamodb:Query
                Resource:
                  # The jobs that a queue holds are counted here.
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/due
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/list
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/group
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/label
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Sid: Objects
                Effect: Allow
                Action: [s3:DeleteObject, s3:GetObject, s3:PutObject]
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${BucketName}/*
                  - BucketName: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
              # Without this, S3 answers "access denied" for an object that is missing.
              - Sid: Bucket
                Effect: Allow
                Action: s3:ListBucket
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${BucketName}
                  - BucketName: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
              - Sid: Queue
                Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt Queue.Arn
              - Sid: Keys
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource:
                  - !GetAtt OperatorKey.Id
                  - !If [NewEncryptionKey, !GetAtt EncryptionKey.Id, !Ref ExistingEncryptionKeyArn]

  ApiFunction:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${Name}-api
      Description: Ringback's HTTP API and dashboard
      CodeUri: ../target/lambda/ringback-api/bootstrap.zip
      MemorySize: 512
      Timeout: 29
      Role: !GetAtt ApiRole.Arn
      LoggingConfig: {LogGroup: !Ref ApiLogs}
      Environment:
        Variables:
          AWS_SDK_UA_APP_ID: ringback-api
          RINGBACK_OPERATOR_KEY_SECRET: !GetAtt OperatorKey.Id
          RINGBACK_ENCRYPTION_KEY_SECRET: !If [NewEncryptionKey, !GetAtt EncryptionKey.Id, !Ref ExistingEncryptionKeyArn]
      ReservedConcurrentExecutions: !If [ReserveApi, !Ref ApiReservedConcurrency, !Ref AWS::NoValue]

  HttpApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref Name
      ProtocolType: HTTP

  HttpIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref HttpApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt ApiFunction.Arn
      PayloadFormatVersion: "2.0"

  HttpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: $default
      Target: !Sub integrations/${HttpIntegration}

  HttpLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/vendedlogs/${Name}-access
      RetentionInDays: !Ref LogRetentionDays

  HttpStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref HttpApi
      # Any other stage name would become part of every path.
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings: {ThrottlingRateLimit: !Ref ApiRateLimit, ThrottlingBurstLimit: 1000}
      AccessLogSettings:
        DestinationArn: !GetAtt HttpLogs.Arn
        Format: $context.requestId $context.identity.sourceIp $context.httpMethod $context.path $context.status $context.responseLatency $context.integrationErrorMessage

  HttpPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref ApiFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${HttpApi}/*

  # ---- The poller function.

  PollerLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${Name}-poller
      RetentionInDays: !Ref LogRetentionDays

  PollerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: ringback
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt PollerLogs.Arn
              - Sid: Items
                Effect: Allow
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                Resource: !Sub
                  - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
                  - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Sid: Indexes
                Effect: Allow
                Action: dynamodb:Query
                Resource:
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/due
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
                  # Migrations go through the accounts, and an erasure goes through an account's records.
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/list
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/label
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Sid: Objects
                Effect: Allow
                Action: s3:DeleteObject
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${BucketName}/*
                  - BucketName: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
              - Sid: Bucket
                Effect: Allow
                Action: s3:ListBucket
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${BucketName}
                  - BucketName: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
              - Sid: Queue
                Effect: Allow
                Action: [sqs:GetQueueAttributes, sqs:SendMessage]
                Resource: !GetAtt Queue.Arn

  PollerFunction:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${Name}-poller
      Description: Ringback's minute tick
      CodeUri: ../target/lambda/ringback-poller/bootstrap.zip
      MemorySize: 256
      Timeout: 55
      Role: !GetAtt PollerRole.Arn
      LoggingConfig: {LogGroup: !Ref PollerLogs}
      Environment:
        Variables:
          AWS_SDK_UA_APP_ID: ringback-poller
      # The next tick catches up, so a failed or stale one is dropped.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        Tick:
          Type: Schedule
          Properties:
            Name: !Sub ${Name}-tick
            Schedule: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}

  # ---- The delivery function.

  DeliveryLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${Name}-delivery
      RetentionInDays: !Ref LogRetentionDays

  DeliveryRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: ringback
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt DeliveryLogs.Arn
              - Sid: Items
                Effect: Allow
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
                Resource: !Sub
                  - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
                  - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Sid: Indexes
                Effect: Allow
                Action: dynamodb:Query
                Resource:
                  - !Sub
                    - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/due
                    - TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Sid: Objects
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${BucketName}/*
                  - BucketName: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
              # Without this, S3 answers "access denied" for an object that is missing.
              - Sid: Bucket
                Effect: Allow
                Action: s3:ListBucket
                Resource: !Sub
                  - arn:${AWS::Partition}:s3:::${BucketName}
                  - BucketName: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
              - Sid: Queue
                Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt Queue.Arn
              - Sid: LambdaReadsQueue
                Effect: Allow
                Action: [sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ReceiveMessage]
                Resource: !GetAtt Queue.Arn
              - Sid: Keys
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !If [NewEncryptionKey, !GetAtt EncryptionKey.Id, !Ref ExistingEncryptionKeyArn]

  DeliveryFunction:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${Name}-delivery
      Description: Ringback's worker, which calls receivers
      CodeUri: ../target/lambda/ringback-delivery/bootstrap.zip
      MemorySize: !Ref DeliveryMemoryMb
      Timeout: 360
      Role: !GetAtt DeliveryRole.Arn
      LoggingConfig: {LogGroup: !Ref DeliveryLogs}
      Environment:
        Variables:
          AWS_SDK_UA_APP_ID: ringback-delivery
          RINGBACK_ENCRYPTION_KEY_SECRET: !If [NewEncryptionKey, !GetAtt EncryptionKey.Id, !Ref ExistingEncryptionKeyArn]
      # Retries go through the queue that invokes this function. Lambda's loop detection would drop
      # them, and the rest of their batch, after about 16 hops. The runaway alarm stands in for it.
      RecursiveLoop: Allow
      Events:
        Due:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            # With any batching window, a quiet queue can wait 20 seconds.
            BatchSize: 10
            MaximumBatchingWindowInSeconds: 0
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: !If [CapDelivery, {MaximumConcurrency: !Ref DeliveryMaxConcurrency}, !Ref AWS::NoValue]

  # ---- Monitoring. Each alarm has an entry in docs/operating.md.

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-dead-letters
      AlarmDescription: A job failed its last attempt.
      Namespace: Ringback
      MetricName: DeadLetters
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  # A receiver that is down is reported at least every five minutes, so each period of ten has a value.
  OutageAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-outage
      AlarmDescription: Deliveries have been held for a receiver that is down for more than ten minutes.
      Namespace: Ringback
      MetricName: ReceiverDown
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 600
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  LateAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-late
      AlarmDescription: First attempts have been starting late for five minutes.
      Namespace: Ringback
      MetricName: Lateness
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      ExtendedStatistic: p90
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: GreaterThanThreshold
      Threshold: !Ref LatenessAlarmMs
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  PollerSilentAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-poller-silent
      AlarmDescription: The poller has finished no tick for five minutes.
      Namespace: Ringback
      MetricName: Ticks
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  RescuesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-rescues
      AlarmDescription: The poller has been finding overdue deliveries for fifteen minutes.
      Namespace: Ringback
      MetricName: Rescued
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  BacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-backlog
      AlarmDescription: Due messages have been waiting in the queue for five minutes.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt Queue.QueueName}]
      Statistic: Minimum
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: GreaterThanThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  PoisonMessagesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-poison-messages
      AlarmDescription: The delivery function could not handle a queue message five times.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-api-errors
      AlarmDescription: The API has answered 5xx in each of three minutes.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref HttpApi}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  DeliveryErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-delivery-errors
      AlarmDescription: The delivery function crashed, timed out or could not start.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref DeliveryFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  DeliveryThrottledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-delivery-throttled
      AlarmDescription: Lambda has refused to run the delivery function in each of three minutes.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{Name: FunctionName, Value: !Ref DeliveryFunction}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  RunawayAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-runaway
      AlarmDescription: The delivery function has run more often than expected for fifteen minutes.
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{Name: FunctionName, Value: !Ref DeliveryFunction}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 15
      ComparisonOperator: GreaterThanThreshold
      Threshold: !Ref RunawayAlarmInvocations
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  # The alarms on DynamoDB's own metrics need three minutes, and a burst can be over sooner.
  WritesRefusedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-writes-refused
      AlarmDescription: Workers had to repeat more than ten writes within a minute, as in a burst that the table throttles.
      Namespace: Ringback
      MetricName: RefusedWrites
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  TableThrottledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-table-throttled
      AlarmDescription: DynamoDB has throttled writes in each of three minutes.
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions: [{Name: TableName, Value: !If [NewTable, !Ref Table, !Ref ExistingTable]}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  # The table's metric leaves its indexes out. These two take the most writes.
  DueIndexThrottledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-due-index-throttled
      AlarmDescription: DynamoDB has throttled writes to the due index in each of three minutes.
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions:
        - {Name: TableName, Value: !If [NewTable, !Ref Table, !Ref ExistingTable]}
        - {Name: GlobalSecondaryIndexName, Value: due}
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  ListIndexThrottledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-list-index-throttled
      AlarmDescription: DynamoDB has throttled writes to the list index in each of three minutes.
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions:
        - {Name: TableName, Value: !If [NewTable, !Ref Table, !Ref ExistingTable]}
        - {Name: GlobalSecondaryIndexName, Value: list}
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [Notify, [!Ref AlarmTopicArn], []]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Condition: WithDashboard
    Properties:
      DashboardName: !Sub ${Name}-${AWS::Region}
      DashboardBody: !Sub
        - |
          {"widgets": [
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Attempts", "region": "${Region}", "period": 60, "stat": "Sum", "metrics": [
              ["Ringback", "Delivered", "Stack", "${Name}"],
              ["Ringback", "FailedAttempts", "Stack", "${Name}"],
              ["Ringback", "LostAttempts", "Stack", "${Name}"],
              ["Ringback", "RefusedWrites", "Stack", "${Name}"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Given up", "region": "${Region}", "period": 60, "stat": "Sum", "metrics": [
              ["Ringback", "DeadLetters", "Stack", "${Name}"],
              ["Ringback", "FailedEventDeliveries", "Stack", "${Name}"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Outages", "region": "${Region}", "period": 300, "stat": "Sum", "metrics": [
              ["Ringback", "Outages", "Stack", "${Name}"],
              ["Ringback", "ReceiverDown", "Stack", "${Name}"],
              ["Ringback", "Probes", "Stack", "${Name}"],
              ["Ringback", "EndpointsDisabled", "Stack", "${Name}"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Lateness of first attempts (ms)", "region": "${Region}", "period": 60, "stat": "p50", "metrics": [
              ["Ringback", "Lateness", "Stack", "${Name}"],
              ["Ringback", "Lateness", "Stack", "${Name}", {"stat": "p90"}],
              ["Ringback", "Lateness", "Stack", "${Name}", {"stat": "p99"}]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Poller", "region": "${Region}", "period": 60, "stat": "Sum", "metrics": [
              ["Ringback", "Ticks", "Stack", "${Name}"],
              ["Ringback", "AccountsErased", "Stack", "${Name}"],
              ["Ringback", "Rescued", "Stack", "${Name}"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Queue", "region": "${Region}", "period": 60, "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-due"],
              ["AWS/SQS", "ApproximateNumberOfMessagesNotVisible", "QueueName", "${Name}-due"],
              ["AWS/SQS", "ApproximateNumberOfMessagesDelayed", "QueueName", "${Name}-due"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-dead"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "API requests", "region": "${Region}", "period": 60, "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${ApiId}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${ApiId}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${ApiId}"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Concurrency", "region": "${Region}", "period": 60, "stat": "Maximum", "metrics": [
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-api"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-poller"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-delivery"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Function errors and throttles", "region": "${Region}", "period": 60, "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-api"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-poller"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-delivery"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-api"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-poller"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-delivery"]]}},
            {"type": "metric", "width": 8, "height": 6, "properties": {
              "title": "Table", "region": "${Region}", "period": 60, "stat": "Sum", "metrics": [
              ["AWS/DynamoDB", "ConsumedWriteCapacityUnits", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "ConsumedReadCapacityUnits", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${TableName}", "GlobalSecondaryIndexName", "due"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${TableName}", "GlobalSecondaryIndexName", "list"],
              ["AWS/DynamoDB", "ReadThrottleEvents", "TableName", "${TableName}"]]}}
          ]}
        - Region: !Ref AWS::Region
          ApiId: !Ref HttpApi
          TableName: !If [NewTable, !Ref Table, !Ref ExistingTable]

Outputs:
  Url:
    Description: The API's address. The dashboard is at /dashboard.
    Value: !GetAtt HttpApi.ApiEndpoint
  ApiId:
    Description: The HTTP API, for mapping a custom domain.
    Value: !Ref HttpApi
  OperatorKeyArn:
    Description: The secret that holds the operator key.
    Value: !GetAtt OperatorKey.Id
  EncryptionKeyArn:
    Description: The secret that holds the encryption key.
    Value: !If [NewEncryptionKey, !GetAtt EncryptionKey.Id, !Ref ExistingEncryptionKeyArn]
  TableName:
    Description: The table that holds all data but large payloads.
    Value: !If [NewTable, !Ref Table, !Ref ExistingTable]
  BucketName:
    Description: The bucket that holds large payloads.
    Value: !If [NewBucket, !Ref Bucket, !Ref ExistingBucket]
  QueueUrl:
    Description: The queue that wakes the delivery function.
    Value: !Ref Queue
  DeadLetterQueueUrl:
    Description: Where messages go that could not be handled.
    Value: !Ref DeadLetterQueue
