//! The three Lambda binaries, against stand-ins on loopback for the Runtime API and the services. As on AWS, the
//! services and the receiver speak TLS, and a function has 1,024 file descriptors.

use std::iter::repeat_n;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use aws_smithy_runtime_api::client::http::HttpConnector;
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use axum::Router;
use axum::body::Bytes;
use axum::extract::Path;
use axum::routing::{get, post};
use http::{HeaderMap, StatusCode};
use ringback_bench::SMALL;
use ringback_core::delivery::address::Guard;
use ringback_core::payload::{MAX_PAYLOAD_BYTES, ObjectName};
use ringback_core::time::{MINUTE, SECOND};
use ringback_engine::{Clock, Engine, SystemClock};
use ringback_outbound::Outbound;
use ringback_queue::Message;
use ringback_store::Objects;
use ringback_test_support::{Api, ENCRYPTION_KEY, OPERATOR_KEY, Process, Rig, Value, json, text};
use tokio::process::{Child, Command};
use tokio::sync::{mpsc, oneshot};

use crate::report::{Report, Sample, peak_megabytes};
use crate::sink::{SECRET, Sink, serve};
use crate::tls::Tls;

const STARTS: usize = 21;
const FULL_BATCH: usize = 500;
const DUE_FOR_A_TICK: usize = 10_000;
const DESCRIPTORS: u64 = 1024;

/// DynamoDB, SQS, Secrets Manager and reading from S3, at one address. Messages are only kept.
fn services(rig: &Rig, messages: Arc<Mutex<Vec<Value>>>) -> Router {
    let tap = rig.tap.clone();
    let bucket = rig.bucket.clone();
    let get_object = async move |Path(name): Path<String>| bucket.get(&ObjectName(name)).await.unwrap();
    let list_objects = async || "<ListBucketResult></ListBucketResult>";
    let answer = async move |headers: HeaderMap, body: Bytes| {
        let target = headers["x-amz-target"].to_str().unwrap().to_owned();
        let json = || serde_json::from_slice::<Value>(&body).unwrap();
        let answer = match target.as_str() {
            // Each secret's id is its text.
            "secretsmanager.GetSecretValue" => json!({"SecretString": json()["SecretId"]}),
            "AmazonSQS.GetQueueAttributes" => json!({"Attributes": {"ApproximateNumberOfMessages": "0"}}),
            "AmazonSQS.SendMessageBatch" => {
                let record = |entry: &Value| json!({"messageId": "id", "body": entry["MessageBody"]});
                messages.lock().unwrap().extend(json()["Entries"].as_array().unwrap().iter().map(record));
                json!({"Successful": [], "Failed": []})
            }
            _ => {
                let mut request = HttpRequest::new(body.into());
                request.headers_mut().insert("x-amz-target", target);
                let response = tap.call(request).await.unwrap();
                tap.take_seen();
                let status = StatusCode::from_u16(response.status().as_u16()).unwrap();
                return (status, response.body().bytes().unwrap().to_vec());
            }
        };
        (StatusCode::OK, answer.to_string().into_bytes())
    };
    Router::new()
        .route("/payloads/", get(list_objects))
        .route("/payloads/{*name}", get(get_object))
        .fallback(answer)
}

/// Where the services are, and the certificates to trust.
struct Environment {
    services: String,
    roots: PathBuf,
}

struct Function {
    process: Child,
    started: Instant,
    /// The poll that is waiting for an event.
    poll: oneshot::Sender<Value>,
    polls: mpsc::UnboundedReceiver<oneshot::Sender<Value>>,
    responses: mpsc::UnboundedReceiver<Bytes>,
}

async fn next<T>(from: &mut mpsc::UnboundedReceiver<T>) -> T {
    tokio::time::timeout(MINUTE, from.recv()).await.expect("the function has gone quiet").unwrap()
}

impl Function {
    async fn start(name: &str, Environment { services, roots }: &Environment) -> Self {
        let (polled, mut polls) = mpsc::unbounded_channel();
        let (responded, responses) = mpsc::unbounded_channel();
        let poll = async move || {
            let (give, given) = oneshot::channel::<Value>();
            polled.send(give).unwrap();
            let event = given.await.unwrap_or_default().to_string();
            let deadline = (SystemClock.real() + MINUTE * 5).millis().to_string();
            let arn = "arn:aws:lambda:us-east-1:000000000000:function:bench".to_owned();
            let headers = [
                ("lambda-runtime-aws-request-id", "id".to_owned()),
                ("lambda-runtime-deadline-ms", deadline),
                ("lambda-runtime-invoked-function-arn", arn),
            ];
            (headers, event)
        };
        let respond = async move |body: Bytes| responded.send(body).unwrap();
        let runtime = Router::new()
            .route("/2018-06-01/runtime/invocation/next", get(poll))
            .route("/2018-06-01/runtime/invocation/id/response", post(respond));
        let mut command = Command::new(Process::binary().with_file_name(format!("ringback-{name}")));
        command.env_clear().stdout(Stdio::null()).kill_on_drop(true).envs([
            ("AWS_ACCESS_KEY_ID", "bench"),
            ("AWS_SECRET_ACCESS_KEY", "bench"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_ENDPOINT_URL", services),
            ("SSL_CERT_FILE", roots.to_str().unwrap()),
            ("AWS_LAMBDA_RUNTIME_API", &serve(runtime)),
            ("AWS_LAMBDA_FUNCTION_NAME", name),
            ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
            ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512"),
            ("RINGBACK_TABLE", ringback_embedded::TABLE),
            ("RINGBACK_QUEUE_URL", &format!("{services}/queue")),
            ("RINGBACK_BUCKET", "payloads"),
            ("RINGBACK_OPERATOR_KEY_SECRET", OPERATOR_KEY),
            ("RINGBACK_ENCRYPTION_KEY_SECRET", ENCRYPTION_KEY),
            ("RINGBACK_ALLOW_NETWORKS", "127.0.0.1/32"),
        ]);
        let started = Instant::now();
        let process = command.stderr(tempfile::tempfile().unwrap()).spawn().unwrap();
        let id = process.id().unwrap().try_into().unwrap();
        rlimit::prlimit(id, rlimit::Resource::NOFILE, Some((DESCRIPTORS, DESCRIPTORS)), None).unwrap();
        let poll = next(&mut polls).await;
        Self { process, started, poll, polls, responses }
    }

    async fn invoke(mut self, event: Value) -> (Self, Value) {
        self.poll.send(event).unwrap();
        let response = serde_json::from_slice(&next(&mut self.responses).await).unwrap();
        self.poll = next(&mut self.polls).await;
        (self, response)
    }
}

fn batch_request(batch: &Value) -> Value {
    let path = "/scheduled-jobs/batch";
    json!({
        "version": "2.0",
        "rawPath": path,
        "headers": {"authorization": format!("Bearer {OPERATOR_KEY}"), "host": "bench.test"},
        "requestContext": {"http": {"method": "POST", "path": path}, "stage": "$default", "timeEpoch": 0},
        "body": batch.to_string(),
    })
}

pub async fn measure(report: &mut Report) {
    let rig = Rig::new();
    let messages = Arc::<Mutex<Vec<Value>>>::default();
    let tls = Tls::new();
    let services = &Environment { services: tls.serve(services(&rig, messages.clone())), roots: tls.roots() };
    let take_messages = || std::mem::take(&mut *messages.lock().unwrap());
    // What is created through this, unless it is due at once, is left for the poller to enqueue.
    let mut guard = Guard::default();
    guard.allow_loopback();
    let engine = Engine {
        clock: Arc::new(SystemClock),
        outbound: Outbound::new(guard, rig.world.clone()),
        wakes_within: Duration::ZERO,
        ..rig.worker.engine.clone()
    };
    let seeder = Api::of_engine(engine);
    seeder.post("/signing-secret", json!({"secret": SECRET})).await.is(200);

    // The receiver is slow enough that the whole batch is under way at once.
    let sink = Sink::serving(|router| tls.serve(router), Some(SECOND), SMALL);
    let mut api = Function::start("api", services).await;
    for batch in sink.batches(repeat_n(SystemClock.real(), FULL_BATCH)) {
        let response;
        (api, response) = api.invoke(batch_request(&batch)).await;
        assert_eq!(response["statusCode"], 201, "{response}");
    }
    let event = json!({"Records": take_messages()});
    let (delivery, response) = Function::start("delivery", services).await.invoke(event).await;
    assert_eq!(response["batchItemFailures"], json!([]));
    sink.collect(FULL_BATCH).await;

    let sink = Sink::serving(|router| tls.serve(router), Some(SECOND), MAX_PAYLOAD_BYTES);
    for number in 0..FULL_BATCH {
        seeder.post("/scheduled-jobs", sink.job(number, SystemClock.real())).await.is(201);
    }
    let wakes = std::mem::take(&mut *rig.world.wakes.lock().unwrap());
    let record = |message: Message| json!({"messageId": "id", "body": message.body});
    let mut records: Vec<_> = Message::pack(wakes, SystemClock.real()).into_iter().map(record).collect();
    let mut worker = Function::start("delivery", services).await;
    let mut invocations = 0;
    // What finds no room is put off, and comes back in another batch.
    while !records.is_empty() {
        (worker, _) = worker.invoke(json!({"Records": records})).await;
        invocations += 1;
        records = take_messages();
    }
    sink.collect(FULL_BATCH).await;
    let megabytes = peak_megabytes(worker.process.id().unwrap());
    report.row(
        "`delivery` binary: memory for a batch of 500 payloads of 2 MiB",
        "under 512 MB",
        format!("{megabytes:.0} MB; each came once, in {invocations} invocations"),
        megabytes < 512.0,
    );

    for _ in 0..DUE_FOR_A_TICK / 100 {
        let jobs = vec![rig.job(json!({"delaySeconds": 100})); 100];
        seeder.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    }
    let (poller, _) = Function::start("poller", services).await.invoke(json!({})).await;
    let wakes = |message: &Value| ringback_queue::unpack(text(&message["body"])).unwrap().len();
    assert_eq!(take_messages().iter().map(wakes).sum::<usize>(), DUE_FOR_A_TICK);

    for (name, work, function) in [
        ("api", "batches of 100", api),
        ("delivery", "500 calls at once", delivery),
        ("poller", "10,000 due", poller),
    ] {
        let megabytes = peak_megabytes(function.process.id().unwrap());
        let mut starts = Vec::new();
        for _ in 0..STARTS {
            let mut function = Function::start(name, services).await;
            // The other two read their keys as they start. The poller makes its first request only in a tick.
            if name == "poller" {
                (function, _) = function.invoke(json!({})).await;
            }
            starts.push(function.started.elapsed().as_secs_f64() * 1000.0);
        }
        let starts = Sample::from_iter(starts);
        let (until, most_ms) =
            if name == "poller" { ("the end of its first tick", 50.0) } else { ("first poll", 25.0) };
        report.row(
            &format!("`{name}` binary: start to {until}, with TLS; memory for {work}"),
            &format!("under {most_ms} ms; under 64 MB"),
            format!("{} ms; {megabytes:.0} MB", starts.spread(1)),
            starts.median() < most_ms && megabytes < 64.0,
        );
    }
}
