//! A client of the API.

use axum::Router;
use axum::body::Body;
use http::HeaderMap;
use ringback_api::App;
use ringback_core::settings::KeyPair;
use ringback_engine::Engine;
use tower::ServiceExt;

use super::{OPERATOR_KEY, Value, eventually, text};

#[derive(Clone)]
enum Transport {
    Http(reqwest::Client, String),
    InProcess(Router),
}

#[derive(Clone)]
pub struct Api {
    transport: Transport,
    headers: HeaderMap,
}

#[derive(Debug)]
pub struct ApiResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl ApiResponse {
    /// The body, which must have come with this status.
    #[track_caller]
    pub fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// Asserts a problem with this status and code, and returns it.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> Value {
        let problem = self.is(status);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_eq!((&problem["status"], text(&problem["code"])), (&status.into(), code));
        problem
    }

    /// Asserts a 422 whose first error names `field` and mentions `cause`.
    #[track_caller]
    pub fn refuses(&self, field: &str, cause: &str) {
        let problem = self.problem(422, "invalid_field");
        assert_eq!(problem["errors"][0]["field"], field, "{problem}");
        let detail = text(&problem["detail"]);
        assert!(detail.contains(field) && detail.contains(cause), "{detail}");
    }
}

impl Api {
    fn new(transport: Transport) -> Self {
        Self { transport, headers: HeaderMap::new() }.with_key(OPERATOR_KEY)
    }

    pub fn over_http(url: &str) -> Self {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self::new(Transport::Http(client, url.to_owned()))
    }

    pub fn in_process(router: Router) -> Self {
        Self::new(Transport::InProcess(router))
    }

    pub fn of_engine(engine: Engine) -> Self {
        let app = App::new(engine, KeyPair::operator(OPERATOR_KEY).unwrap());
        Self::in_process(ringback_api::router(app, Default::default()).unwrap())
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut api = self.clone();
        api.headers.insert(name, value.parse().unwrap());
        api
    }

    pub fn with_key(&self, key: &str) -> Self {
        self.with("authorization", &format!("Bearer {key}"))
    }

    pub async fn send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> ApiResponse {
        let method = method.parse::<http::Method>().unwrap();
        let body = body.into();
        let response: http::Response<Body> = match &self.transport {
            Transport::Http(client, url) => {
                let request = client.request(method, format!("{url}{path}")).headers(self.headers.clone());
                http::Response::from(request.body(body).send().await.unwrap()).map(Body::new)
            }
            Transport::InProcess(router) => {
                let mut request =
                    http::Request::builder().method(method).uri(path).body(Body::from(body)).unwrap();
                *request.headers_mut() = self.headers.clone();
                router.clone().oneshot(request).await.unwrap()
            }
        };
        let (parts, body) = response.into_parts();
        let text = String::from_utf8(axum::body::to_bytes(body, usize::MAX).await.unwrap().into()).unwrap();
        ApiResponse { status: parts.status.as_u16(), headers: parts.headers, text }
    }

    pub async fn get(&self, path: &str) -> ApiResponse {
        self.send("GET", path, "").await
    }

    pub async fn delete(&self, path: &str) -> ApiResponse {
        self.send("DELETE", path, "").await
    }

    /// A POST with no body.
    pub async fn act(&self, path: &str) -> ApiResponse {
        self.send("POST", path, "").await
    }

    pub async fn post(&self, path: &str, body: Value) -> ApiResponse {
        self.send("POST", path, body.to_string()).await
    }

    pub async fn put(&self, path: &str, body: Value) -> ApiResponse {
        self.send("PUT", path, body.to_string()).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> ApiResponse {
        self.send("PATCH", path, body.to_string()).await
    }

    /// Every item of a list, through all its pages.
    pub async fn all(&self, path: &str) -> Vec<Value> {
        let mut items = Vec::new();
        let mut cursor = String::new();
        loop {
            let joint = if path.contains('?') { '&' } else { '?' };
            let page = self.get(&format!("{path}{joint}cursor={cursor}")).await.is(200);
            items.extend(page["items"].as_array().unwrap().iter().cloned());
            let Some(next) = page["nextCursor"].as_str() else { return items };
            next.clone_into(&mut cursor);
        }
    }

    /// The answers of a bulk route, through all its cursors.
    pub async fn in_bulk(&self, path: &str, mut body: Value) -> Vec<Value> {
        let mut answers = Vec::new();
        loop {
            let answer = self.post(path, body.clone()).await.is(200);
            body["cursor"] = answer["nextCursor"].clone();
            answers.push(answer);
            if body["cursor"].is_null() {
                return answers;
            }
        }
    }

    /// Creates any number of jobs by batch, and returns them.
    pub async fn schedule_all(&self, jobs: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let mut created = Vec::new();
        for batch in Vec::from_iter(jobs).chunks(100) {
            let answer = self.post("/scheduled-jobs/batch", serde_json::json!({"jobs": batch})).await.is(201);
            created.extend(answer["items"].as_array().unwrap().iter().cloned());
        }
        created
    }

    /// Creates a job, and returns its path.
    pub async fn schedule(&self, job: Value) -> String {
        Self::path_of(&self.post("/scheduled-jobs", job).await.is(201))
    }

    pub fn path_of(job: &Value) -> String {
        format!("/scheduled-jobs/{}", text(&job["id"]))
    }

    pub async fn read(&self, path: &str) -> Value {
        self.get(path).await.is(200)
    }

    /// Waits until what is at `path` has `expected` at the JSON pointer, and returns it.
    pub async fn until(&self, path: &str, pointer: &str, expected: impl Into<Value>) -> Value {
        let expected = expected.into();
        let probe =
            async || Some(self.read(path).await).filter(|found| found.pointer(pointer) == Some(&expected));
        eventually(&format!("{pointer} = {expected} at {path}"), probe).await
    }

    /// Makes or rotates the signing secret, and returns it.
    pub async fn signing_secret(&self) -> String {
        text(&self.act("/signing-secret").await.is(200)["secret"]).to_owned()
    }
}
