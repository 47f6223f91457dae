//! From counted usage to dollars: us-east-1 list prices of December 2026, first tier, with no free tier.

use super::Usage;

pub const MONTH: f64 = 30.0 * 86_400.0;
const MILLION: f64 = 1e6;
const GB: f64 = 1_073_741_824.0;

const WRITE_UNIT: f64 = 0.625 / MILLION;
const READ_UNIT: f64 = 0.125 / MILLION;
/// The table, and its point-in-time recovery.
const STORED_GB_MONTH: f64 = 0.25 + 0.20;
const OBJECT_WRITE: f64 = 5.00 / MILLION;
const OBJECT_READ: f64 = 0.40 / MILLION;
const OBJECT_GB_MONTH: f64 = 0.023;
/// With fair queuing.
const QUEUE_REQUEST: f64 = (0.40 + 0.10) / MILLION;
const API_REQUEST: f64 = 1.00 / MILLION;
const INVOCATION: f64 = 0.20 / MILLION;
/// On x86_64.
const GB_SECOND: f64 = 0.000_016_666_7;
/// Taken in, and kept for a month.
const LOG_GB: f64 = 0.50 + 0.03;
const SECRET_MONTH: f64 = 0.40;
const ALARM_MONTH: f64 = 0.10;
const METRIC_MONTH: f64 = 0.30;

/// Assumed: half a millisecond of a whole vCPU, which comes with 1,769 MB, for each invocation, each
/// storage request and each call.
const GB_SECONDS_A_STEP: f64 = 0.0005 * 1769.0 / 1024.0;
/// Assumed: a request to S3 takes four times that, with compressing and hashing its 64 KiB.
const STEPS_AN_OBJECT: f64 = 4.0;
/// Assumed: Lambda's START, END and REPORT lines, and the gateway's access line.
const LAMBDA_LOG_BYTES: f64 = 350.0;
const ACCESS_LOG_BYTES: f64 = 110.0;
/// The mapping's five long polls of 20 s.
const IDLE_POLLS: f64 = 5.0 * MONTH / 20.0;
/// A metric is billed only while it gets values. An idle stack sends one. A busy one is taken to send all but
/// the six about outages, disabled endpoints, erased accounts and refused writes.
const METRICS: f64 = 8.0;

const TEMPLATE: &str = include_str!("../../../infra/template.yaml");

/// The text after the first `name:` that follows the start of a resource or a parameter in the template.
fn setting(entry: &str, name: &str) -> &'static str {
    let entry = TEMPLATE.split_once(&format!("\n  {entry}:\n")).unwrap().1;
    entry.split_once(&format!("{name}: ")).unwrap().1.lines().next().unwrap()
}

/// A number in the template, which may be the default of a parameter.
pub fn template_number(entry: &str, name: &str) -> f64 {
    let text = setting(entry, name);
    text.strip_prefix("!Ref ").map_or(text, |parameter| setting(parameter, "Default")).parse().unwrap()
}

/// The memory that the template gives a function.
pub fn gigabytes(function: &str) -> f64 {
    template_number(function, "MemorySize") / 1024.0
}

pub const LINES: [&str; 8] = ["writes", "reads", "storage", "S3", "gateway", "Lambda", "SQS", "logs"];

/// Dollars for each of [`LINES`].
fn bill(usage: &Usage) -> [f64; 8] {
    let steps = usage.invocations
        + usage.storage_requests
        + usage.attempts
        + (usage.object_writes + usage.object_reads) * STEPS_AN_OBJECT;
    let log_bytes =
        usage.log_bytes + usage.invocations * LAMBDA_LOG_BYTES + usage.api_requests * ACCESS_LOG_BYTES;
    [
        usage.write_units * WRITE_UNIT,
        usage.read_units * READ_UNIT,
        usage.byte_seconds / GB / MONTH * STORED_GB_MONTH,
        usage.object_writes * OBJECT_WRITE
            + usage.object_reads * OBJECT_READ
            + usage.object_byte_seconds / GB / MONTH * OBJECT_GB_MONTH,
        usage.api_requests * API_REQUEST,
        usage.invocations * INVOCATION + (usage.gb_seconds + steps * GB_SECONDS_A_STEP) * GB_SECOND,
        usage.queue_requests * QUEUE_REQUEST,
        log_bytes / GB * LOG_GB,
    ]
}

pub fn dollars(usage: &Usage) -> f64 {
    bill(usage).iter().sum()
}

pub fn idle_month(idle: &Usage) -> f64 {
    let resources = |kind: &str| TEMPLATE.matches(&format!("Type: AWS::{kind}\n")).count() as f64;
    dollars(idle) * MONTH / idle.seconds
        + resources("SecretsManager::Secret") * SECRET_MONTH
        + resources("CloudWatch::Alarm") * ALARM_MONTH
        + METRIC_MONTH
        + IDLE_POLLS * QUEUE_REQUEST
}

/// What a million callbacks like those in `usage` add to an idle stack's bill, for each of [`LINES`].
pub fn a_million(usage: &Usage, idle: &Usage) -> [f64; 8] {
    let busy = bill(usage);
    let anyway = bill(idle).map(|dollars| dollars * usage.seconds / idle.seconds);
    std::array::from_fn(|line| (busy[line] - anyway[line]).max(0.0) * MILLION / usage.callbacks)
}

/// The whole bill for a month of this many callbacks a second.
pub fn month(usage: &Usage, idle: &Usage, per_second: f64) -> f64 {
    let millions = per_second * MONTH / MILLION;
    idle_month(idle) + (METRICS - 1.0) * METRIC_MONTH + a_million(usage, idle).iter().sum::<f64>() * millions
}

/// That bill, by the million callbacks.
pub fn all_in(usage: &Usage, idle: &Usage, per_second: f64) -> f64 {
    month(usage, idle, per_second) / (per_second * MONTH / MILLION)
}
