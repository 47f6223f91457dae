//! The dashboard's files, which are embedded in the binary.
//!
//! The page refers to the other files under a digest of them all, so browsers can cache them for ever and still see a
//! new release at once. Every address is relative, so that it works under a path prefix.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, DirEntry, include_dir};
use ringback_contract::problem::ErrorCode;
use ringback_core::accounts::Origin;

use crate::{ApiError, App};

static SITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/dashboard/site");
const PAGE: &str = include_str!("../dashboard/index.html");

/// Trusted Types with no policy make the browser refuse to parse any string as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

static DIGEST: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    digest(&SITE, &mut hasher);
    format!("{:016x}", hasher.finish())
});

fn digest(folder: &Dir<'_>, hasher: &mut DefaultHasher) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => digest(inner, hasher),
            DirEntry::File(file) => (file.path(), file.contents()).hash(hasher),
        }
    }
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/dashboard", get(async || page("dashboard/")))
        .route("/dashboard/", get(async || page("")))
        .route("/dashboard/{digest}/{*name}", get(file))
}

/// `folder` leads from the page's own address to `/dashboard/`.
fn page(folder: &str) -> Response {
    html(PAGE, folder, &[])
}

/// Answers with a page that refers to the dashboard's files as `SITE/`, and that only `framed_by` may frame.
pub(crate) fn html(page: &str, folder: &str, framed_by: &[Origin]) -> Response {
    respond(
        "text/html; charset=utf-8",
        "no-cache",
        framed_by,
        page.replace("SITE/", &format!("{folder}{}/", *DIGEST)),
    )
}

async fn file(path: Result<Path<(String, String)>, PathRejection>) -> Result<Response, ApiError> {
    let missing =
        || ApiError::new(ErrorCode::NotFound, "The dashboard has no such file. It starts at /dashboard.");
    let Path((digest, name)) = path.map_err(|_| missing())?;
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(missing()),
    };
    // During a deploy, the page of one release may get the other release's files. Those must not be cached.
    let cache = if digest == *DIGEST { "public, max-age=31536000, immutable" } else { "no-store" };
    Ok(respond(media_type, cache, &[], SITE.get_file(name).ok_or_else(missing)?.contents()))
}

fn respond(
    media_type: &'static str,
    cache: &'static str,
    framed_by: &[Origin],
    body: impl IntoResponse,
) -> Response {
    let origins: Vec<_> = framed_by.iter().map(Origin::as_str).collect();
    let ancestors = if origins.is_empty() { "'none'".to_owned() } else { origins.join(" ") };
    let policy = format!("{POLICY}; frame-ancestors {ancestors}");
    let headers = [
        (CONTENT_TYPE, media_type),
        (CACHE_CONTROL, cache),
        (CONTENT_SECURITY_POLICY, &policy),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
    ];
    (headers, body).into_response()
}
