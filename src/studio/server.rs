//! The routes, and who may use them.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use oxhttp::ListeningServer;
use oxhttp::model::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use serde::Deserialize;

use super::jobs::Jobs;

const MOST_MEGABYTES: u64 = 16;
const MOST_CONNECTIONS: usize = 128;
const JSON: &str = "application/json";

type Refusal = (StatusCode, String);

pub(crate) struct Server {
    port: u16,
    listening: ListeningServer,
}

impl Server {
    /// Serves `page` on that port, or on any free one for 0. `worker` makes a command that calls [`super::work`].
    pub fn start(port: u16, page: String, worker: impl Fn() -> Command + Send + Sync + 'static) -> io::Result<Self> {
        // The library does not tell which port it was given, so a free one is found first.
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port();
        let routes = Routes { port, page, jobs: Jobs::new(Box::new(worker)) };
        let server = oxhttp::Server::new(move |request| routes.respond(request));
        let listening =
            server.bind((Ipv4Addr::LOCALHOST, port)).with_max_concurrent_connections(MOST_CONNECTIONS).spawn()?;
        Ok(Server { port, listening })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    pub fn run(self) -> io::Result<()> {
        self.listening.join()
    }
}

struct Routes {
    port: u16,
    page: String,
    jobs: Jobs,
}

#[derive(Deserialize)]
struct Follow {
    job: u64,
    stop: bool,
}

impl Routes {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (status, kind, text) = match self.route(request) {
            Ok((kind, text)) => (StatusCode::OK, kind, text),
            Err((status, text)) => (status, "text/plain; charset=utf-8", text),
        };
        let mut response = Response::new(Body::from(text));
        *response.status_mut() = status;
        let headers = [
            (CONTENT_TYPE, kind),
            (CACHE_CONTROL, "no-store"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (X_FRAME_OPTIONS, "DENY"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }

    fn route(&self, request: &mut Request<Body>) -> Result<(&'static str, String), Refusal> {
        self.admit(request)?;
        let reply = match (request.method(), request.uri().path()) {
            (&Method::GET, "/") => return Ok(("text/html; charset=utf-8", self.page.clone())),
            (&Method::POST, "/start") => self.jobs.start(&read_body(request)?),
            (&Method::POST, "/follow") => {
                let follow = serde_json::from_slice(&read_body(request)?);
                let Follow { job, stop } = follow.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
                self.jobs.follow(job, stop)
            }
            _ => return Err((StatusCode::NOT_FOUND, "there is no such page".to_owned())),
        };
        reply.map(|reply| (JSON, reply)).map_err(|error| (StatusCode::SERVICE_UNAVAILABLE, error.to_string()))
    }

    /// A foreign `Host` is a site that points its own name at this machine, and a foreign `Origin` one that calls it.
    fn admit(&self, request: &Request<Body>) -> Result<(), Refusal> {
        let is_ours = |address: &str| {
            let (name, port) = address.split_once(':').unwrap_or((address, "80"));
            matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
        };
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_ours);
        if header(HOST).is_some_and(is_ours) && header(ORIGIN).is_none_or(is_own_origin) {
            return Ok(());
        }
        Err((StatusCode::FORBIDDEN, format!("the studio answers only its own page, http://127.0.0.1:{}/", self.port)))
    }
}

fn read_body(request: &mut Request<Body>) -> Result<Vec<u8>, Refusal> {
    // No form on another site can send this type.
    if request.headers().get(CONTENT_TYPE).is_none_or(|kind| kind != JSON) {
        return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, format!("send {JSON}")));
    }
    let (most, mut body) = (MOST_MEGABYTES << 20, Vec::new());
    match request.body_mut().take(most + 1).read_to_end(&mut body) {
        Ok(length) if length as u64 <= most => Ok(body),
        Ok(_) => {
            let message = format!("the studio takes {MOST_MEGABYTES} MB at a time; the command line takes more");
            Err((StatusCode::PAYLOAD_TOO_LARGE, message))
        }
        Err(error) => Err((StatusCode::BAD_REQUEST, error.to_string())),
    }
}
