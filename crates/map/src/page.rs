//! The page's own files. They hold no data, so they need no token.

use axum::Router;
use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;

/// The page may load nothing from elsewhere, and run no script but its own files.
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($media:literal: $($name:literal),+;)+) => {
        [$($(($name, $media, include_str!(concat!("../page/", $name)))),+),+]
    };
}

/// Each file's name, media type and text.
const FILES: &[(&str, &str, &str)] = &files! {
    "text/html": "index.html";
    "text/css": "style.css";
    "image/svg+xml": "icon.svg";
    "text/javascript": "api.js", "details.js", "display.js", "dom.js", "drawings.js", "ground.js",
        "live.js", "main.js", "objects.js", "view.js", "violations.js";
};

/// Whether `path` is one that [`page_routes`] serves.
pub fn is_page_file(path: &str) -> bool {
    matches!(path, "/" | "/map" | "/map/")
        || FILES.iter().any(|&(name, ..)| path.strip_prefix("/map/") == Some(name))
}

/// The page, at `/map/`. `/` and `/map` lead there.
pub fn page_routes() -> Router {
    // The address is relative, so that it holds behind a proxy that adds a prefix.
    let to_the_map = || get(async || Redirect::temporary("map/"));
    let router = Router::new().route("/", to_the_map()).route("/map", to_the_map());
    FILES.iter().fold(router, |router, &(name, media, text)| {
        let headers = [
            (header::CONTENT_TYPE, format!("{media}; charset=utf-8")),
            (header::CONTENT_SECURITY_POLICY, POLICY.to_owned()),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
            (header::CACHE_CONTROL, "no-cache".to_owned()),
        ];
        let path = format!("/map/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(async move || (headers, text)))
    })
}
