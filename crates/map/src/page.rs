//! The pages' own files. They hold no data, so they need no token.

use axum::Router;
use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;

/// The page may load nothing from elsewhere, and run no script but its own files.
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($media:literal: $($name:literal),+;)+) => {
        [$($(($name, $media, include_str!(concat!("../page", $name)))),+),+]
    };
}

/// Each file's path, media type and text.
const FILES: &[(&str, &str, &str)] = &files! {
    "text/html": "/map/index.html", "/console/index.html";
    "text/css": "/map/common.css", "/map/style.css", "/console/style.css";
    "image/svg+xml": "/map/icon.svg";
    "text/javascript": "/map/address.js", "/map/api.js", "/map/details.js", "/map/display.js",
        "/map/dom.js", "/map/drawings.js", "/map/ground.js", "/map/live.js", "/map/main.js",
        "/map/objects.js", "/map/status.js", "/map/view.js", "/map/violations.js",
        "/console/address.js", "/console/incident.js", "/console/lists.js", "/console/main.js",
        "/console/overview.js", "/console/parts.js", "/console/path.js";
};
/// Where each of these leads. That is relative, so that it holds behind a proxy that adds a prefix.
const REDIRECTS: [(&str, &str); 3] =
    [("/", "console/"), ("/console", "console/"), ("/map", "map/")];

fn address(file: &str) -> &str {
    file.trim_end_matches("index.html")
}

/// Whether `path` is one that [`page_routes`] serves.
pub fn is_page_file(path: &str) -> bool {
    REDIRECTS.iter().any(|&(from, _)| from == path)
        || FILES.iter().any(|&(file, ..)| address(file) == path)
}

/// The console at `/console/`, to which `/` leads, and the map at `/map/`.
pub fn page_routes() -> Router {
    let router = REDIRECTS.into_iter().fold(Router::new(), |router, (from, to)| {
        router.route(from, get(async move || Redirect::temporary(to)))
    });
    FILES.iter().fold(router, |router, &(file, media, text)| {
        let headers = [
            (header::CONTENT_TYPE, format!("{media}; charset=utf-8")),
            (header::CONTENT_SECURITY_POLICY, POLICY.to_owned()),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
            (header::CACHE_CONTROL, "no-cache".to_owned()),
        ];
        router.route(address(file), get(async move || (headers, text)))
    })
}
