// A CDK application that sets every property. Usage: node cdk_app.js LAMBDA_DIR OUT_DIR
import * as cdk from "aws-cdk-lib";
import { Ringback } from "ringback-cdk";

const [lambdaDir, outdir] = process.argv.slice(2);
const app = new cdk.App({ outdir });
const stack = new cdk.Stack(app, "Shop");
const keyArn = "arn:aws:secretsmanager:us-east-1:000000000000:secret:kept-AbCdEf";

new Ringback(stack, "Plain", { lambdaDir });
const ringback = new Ringback(stack, "Tuned", {
  lambdaDir,
  name: "tuned",
  architecture: cdk.aws_lambda.Architecture.ARM_64,
  allowNetworks: ["127.0.0.0/8", "::1/128"],
  allowJobNetworks: ["10.1.0.0/16"],
  defaultTimeZone: "UTC",
  jobHeaderPrefix: "Contit",
  eventHeaderPrefix: "X-Model-Gate",
  logLevel: "warn",
  logRetention: cdk.aws_logs.RetentionDays.ONE_WEEK,
  apiRateLimit: 50,
  apiReservedConcurrency: 20,
  deliveryMaxConcurrency: 6,
  deliveryMemoryMb: 1024,
  warmWriteUnits: 20000,
  alarmTopic: new cdk.aws_sns.Topic(stack, "Pager"),
  latenessAlarm: cdk.Duration.seconds(5),
  runawayAlarmInvocations: 500,
  createDashboard: true,
  existingTable: cdk.aws_dynamodb.Table.fromTableName(stack, "Restored", "restored"),
  existingEncryptionKey: cdk.aws_secretsmanager.Secret.fromSecretCompleteArn(stack, "Key", keyArn),
  existingBucket: cdk.aws_s3.Bucket.fromBucketName(stack, "Kept", "kept"),
  restartToken: "1",
});

const assumedBy = new cdk.aws_iam.ServicePrincipal("lambda.amazonaws.com");
ringback.operatorKey.grantRead(new cdk.aws_iam.Role(stack, "Caller", { assumedBy }));
for (const name of ["url", "apiId", "encryptionKeyArn", "tableName", "bucketName"] as const) {
  new cdk.CfnOutput(stack, name, { value: ringback[name] });
}
app.synth();
