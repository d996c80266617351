//! The HTTP server, and the tests that every request must pass.
//!
//! Each connection has a thread of its own, so a slow one holds up no other. `oxhttp` refuses more
//! than 8 KiB of headers.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use oxhttp::model::header::{self, HeaderName};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};
use piecewalk_core::error::{Error, Result};

use super::assets;
use super::calls::Editor;

const MAX_BODY_BYTES: u64 = 8 << 20;
/// A connection that is silent for so long is closed, with an error that a browser would take for
/// the answer to its next request. Browsers drop an idle connection after five minutes at most.
const PATIENCE: Duration = Duration::from_secs(6 * 60);
const SECRET_BYTES: usize = 16;
/// How long a browser may take to start.
const INVITATION_LIFE: Duration = Duration::from_secs(60);
const SAFE_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Site {
    editor: Editor,
    port: u16,
    secret: String,
    invitation: Mutex<Option<Invitation>>,
}

/// A token that leads to the page once. Every user of the machine can see the arguments of the
/// browser's launcher, so they hold this in place of the secret.
struct Invitation {
    token: String,
    issued: Instant,
}

/// Port 0 stands for any free one.
pub fn start(editor: Editor, port: u16) -> Result<(Arc<Site>, ListeningServer)> {
    let refusal = |error: io::Error| {
        let kind = error.kind();
        Error::input(format!(
            "cannot listen on port {port}: {kind}; choose another with --port"
        ))
    };
    let site = Arc::new(Site {
        editor,
        port: if port == 0 {
            free_port().map_err(refusal)?
        } else {
            port
        },
        secret: new_secret()?,
        invitation: Mutex::new(None),
    });
    let socket = (Ipv4Addr::LOCALHOST, site.port);
    drop_unreadable_requests();
    let served = site.clone();
    let server = Server::new(move |request| served.respond(request));
    let server = server.bind(socket).with_global_timeout(PATIENCE);
    Ok((site, server.spawn().map_err(refusal)?))
}

/// `oxhttp` panics on a request whose target has no path. That only closes its connection, which is
/// the right end for it, so the user is spared the report. Every other panic is still reported.
fn drop_unreadable_requests() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_unreadable = panic.location().is_some_and(|place| {
            place.file().contains("oxhttp") && place.file().ends_with("decoder.rs")
        });
        if !is_unreadable {
            report(panic);
        }
    }));
}

/// The server does not tell which port it was given, so one is found for it.
fn free_port() -> io::Result<u16> {
    let probe = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    Ok(probe.local_addr()?.port())
}

fn new_secret() -> Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::input(format!("the system gives no random numbers: {error}")))?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

impl Site {
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// An address that works once.
    pub fn invite(&self) -> Result<String> {
        let token = new_secret()?;
        let address = format!("http://127.0.0.1:{}/{token}/", self.port);
        let issued = Instant::now();
        *self.invitation() = Some(Invitation { token, issued });
        Ok(address)
    }

    pub fn withdraw_invitation(&self) {
        *self.invitation() = None;
    }

    fn invitation(&self) -> MutexGuard<'_, Option<Invitation>> {
        self.invitation
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Uses up the invitation, if this request bears it.
    fn admits_guest(&self, request: &Request<Body>) -> bool {
        let is_borne = |invitation: &mut Invitation| {
            name_after(&invitation.token, request.uri().path()).is_some()
        };
        let used = self.invitation().take_if(is_borne);
        used.is_some_and(|used| used.issued.elapsed() < INVITATION_LIFE)
    }

    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        if self.is_own(request) && self.admits_guest(request) {
            return redirection(&self.address());
        }
        let name = name_after(&self.secret, request.uri().path());
        let Some(name) = name.filter(|_| self.is_own(request)) else {
            return refused(
                StatusCode::FORBIDDEN,
                "use the address that `piecewalk edit` printed",
            );
        };
        match *request.method() {
            Method::GET => match assets::file(&name) {
                Some((kind, text)) => response(StatusCode::OK, kind, text),
                None => refused(StatusCode::NOT_FOUND, "there is no such file"),
            },
            Method::POST => self.call(&name, request.body_mut()),
            _ => refused(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST"),
        }
    }

    fn call(&self, name: &str, body: &mut Body) -> Response<Body> {
        let mut bytes = Vec::new();
        match body.take(MAX_BODY_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 <= MAX_BODY_BYTES => {}
            Ok(_) => return refused(StatusCode::PAYLOAD_TOO_LARGE, "a request has at most 8 MiB"),
            Err(_) => return refused(StatusCode::BAD_REQUEST, "the request was cut short"),
        }
        match self.editor.call(name, &bytes) {
            Ok(Some(reply)) => response(StatusCode::OK, "application/json", reply.to_string()),
            Ok(None) => refused(StatusCode::NOT_FOUND, "there is no such call"),
            Err(error) => refused(StatusCode::BAD_REQUEST, &error.to_string()),
        }
    }

    /// Another site's page sends its own `Origin`, or its own `Host` if its name leads here.
    fn is_own(&self, request: &Request<Body>) -> bool {
        let all_name_us = |name: HeaderName, scheme: &str| {
            let mut values = request.headers().get_all(name).iter();
            values.all(|value| {
                let host = value
                    .to_str()
                    .ok()
                    .and_then(|text| text.strip_prefix(scheme));
                host.is_some_and(|host| self.is_own_host(host))
            })
        };
        request.headers().contains_key(header::HOST)
            && all_name_us(header::HOST, "")
            && all_name_us(header::ORIGIN, "http://")
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }
}

/// What a path asks for, if it begins with this secret.
fn name_after(secret: &str, path: &str) -> Option<String> {
    let (given, name) = path.strip_prefix('/')?.split_once('/')?;
    // Every byte is compared, so that the time taken tells nothing of a guess.
    let pairs = given.bytes().zip(secret.bytes());
    let difference = pairs.fold(0, |all, (given, own)| all | (given ^ own));
    (difference == 0 && given.len() == secret.len()).then(|| name.into())
}

fn redirection(address: &str) -> Response<Body> {
    let mut response = response(StatusCode::SEE_OTHER, "text/plain", address.into());
    let location = HeaderValue::from_str(address).map(|value| (header::LOCATION, value));
    response.headers_mut().extend(location);
    response
}

fn refused(status: StatusCode, reason: &str) -> Response<Body> {
    response(status, "text/plain", reason.into())
}

/// The text is UTF-8, which the page says of itself and of all that it loads.
fn response(status: StatusCode, kind: &'static str, text: String) -> Response<Body> {
    let mut response = Response::new(text.into());
    *response.status_mut() = status;
    for (name, value) in SAFE_HEADERS
        .into_iter()
        .chain([(header::CONTENT_TYPE, kind)])
    {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}
