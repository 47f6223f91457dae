import { join } from "node:path";
import { type Duration, NestedStack } from "aws-cdk-lib";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { Architecture } from "aws-cdk-lib/aws-lambda";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import { Asset } from "aws-cdk-lib/aws-s3-assets";
import { type ISecret, Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { CfnInclude } from "aws-cdk-lib/cloudformation-include";
import { Construct } from "constructs";

/** The template's parameters. One that is left out keeps the template's default. */
export interface RingbackProps {
  /** The folder with `ringback-api/bootstrap.zip` and its two siblings. */
  readonly lambdaDir: string;
  /** Starts the names of functions, queues and alarms. Unique in the account and region. */
  readonly name?: string;
  /** What the Lambda zips were built for. */
  readonly architecture?: Architecture;
  /** CIDRs that are exempt from the outbound guard. */
  readonly allowNetworks?: readonly string[];
  /** CIDRs that jobs may call although endpoints may not. */
  readonly allowJobNetworks?: readonly string[];
  /** The IANA zone of a schedule that names none. */
  readonly defaultTimeZone?: string;
  /** Starts the names of the headers on a job's callback. */
  readonly jobHeaderPrefix?: string;
  /** Starts the names of the headers on an event's delivery. */
  readonly eventHeaderPrefix?: string;
  readonly logLevel?: "error" | "warn" | "info" | "debug";
  readonly logRetention?: Exclude<RetentionDays, RetentionDays.INFINITE>;
  /** The most API requests a second, all callers together. */
  readonly apiRateLimit?: number;
  /** Concurrency set aside for the api function, and its cap. A new account can set none aside. */
  readonly apiReservedConcurrency?: number;
  /** The most delivery invocations at once, 2 to 1000. */
  readonly deliveryMaxConcurrency?: number;
  /** The delivery function's memory. A new account may allow no more than the default, 512. */
  readonly deliveryMemoryMb?: number;
  /** Writes a second that a new table is prepared for. Billed once, and cannot be lowered. */
  readonly warmWriteUnits?: number;
  /** The topic that alarms notify. */
  readonly alarmTopic?: ITopic;
  /** The 90th percentile of lateness above which the late alarm rings. */
  readonly latenessAlarm?: Duration;
  /** Delivery invocations a minute above which the runaway alarm rings. */
  readonly runawayAlarmInvocations?: number;
  /** Whether to make a CloudWatch dashboard. */
  readonly createDashboard?: boolean;
  /** A restored or retained table, to use in place of a new one. */
  readonly existingTable?: ITable;
  /** That table's encryption key, imported by its complete ARN. */
  readonly existingEncryptionKey?: ISecret;
  /** The retained bucket that holds that table's large payloads. */
  readonly existingBucket?: IBucket;
  /** Any change restarts the functions, which read their keys only when they start. */
  readonly restartToken?: string;
}

/** Ringback's SAM template, as a nested stack. */
export class Ringback extends Construct {
  /** The API's address. */
  readonly url: string;
  /** The HTTP API, for mapping a custom domain. */
  readonly apiId: string;
  /** Grant this to the application that calls Ringback. */
  readonly operatorKey: ISecret;
  readonly encryptionKeyArn: string;
  readonly tableName: string;
  /** The bucket that holds large payloads. */
  readonly bucketName: string;

  constructor(scope: Construct, id: string, props: RingbackProps) {
    super(scope, id);
    // Nested, so that the SAM transform and the template's Globals touch nothing of the caller's.
    const stack = new NestedStack(this, "Stack", { parameters: parameters(props) });
    const template = new CfnInclude(stack, "Template", {
      templateFile: join(__dirname, "template.yaml"),
    });

    for (const name of ["Api", "Poller", "Delivery"]) {
      const path = join(props.lambdaDir, `ringback-${name.toLowerCase()}`, "bootstrap.zip");
      const code = new Asset(stack, `${name}Code`, { path });
      template
        .getResource(`${name}Function`)
        .addPropertyOverride("CodeUri", { Bucket: code.s3BucketName, Key: code.s3ObjectKey });
    }

    const resource = stack.nestedStackResource;
    if (!resource) throw new Error("A nested stack has a resource in its parent.");
    const output = (name: string) => resource.getAtt(`Outputs.${name}`).toString();
    this.url = output("Url");
    this.apiId = output("ApiId");
    this.operatorKey = Secret.fromSecretCompleteArn(this, "OperatorKey", output("OperatorKeyArn"));
    this.encryptionKeyArn = output("EncryptionKeyArn");
    this.tableName = output("TableName");
    this.bucketName = output("BucketName");
  }
}

function parameters(props: RingbackProps): Record<string, string> {
  const all = {
    Name: props.name,
    Architecture: props.architecture?.name,
    AllowNetworks: props.allowNetworks?.join(","),
    AllowJobNetworks: props.allowJobNetworks?.join(","),
    DefaultTimeZone: props.defaultTimeZone,
    JobHeaderPrefix: props.jobHeaderPrefix,
    EventHeaderPrefix: props.eventHeaderPrefix,
    LogLevel: props.logLevel,
    LogRetentionDays: props.logRetention,
    ApiRateLimit: props.apiRateLimit,
    ApiReservedConcurrency: props.apiReservedConcurrency,
    DeliveryMaxConcurrency: props.deliveryMaxConcurrency,
    DeliveryMemoryMb: props.deliveryMemoryMb,
    WarmWriteUnits: props.warmWriteUnits,
    AlarmTopicArn: props.alarmTopic?.topicArn,
    LatenessAlarmMs: props.latenessAlarm?.toMilliseconds(),
    RunawayAlarmInvocations: props.runawayAlarmInvocations,
    CreateDashboard: props.createDashboard,
    ExistingTable: props.existingTable?.tableName,
    ExistingEncryptionKeyArn: props.existingEncryptionKey?.secretArn,
    ExistingBucket: props.existingBucket?.bucketName,
    RestartToken: props.restartToken,
  };
  const given = Object.entries(all).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}
