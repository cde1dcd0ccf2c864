//! `schema_lsp_core::host` for Node. JSON crosses as text, and a failure is returned, for `src/native.ts` to throw.

mod numbers;

use napi::Either;
use napi::bindgen_prelude::Either3;
use napi_derive::napi;
use schema_lsp_core::host::{self, HostCodec};
use schema_lsp_core::schema::pattern::{self, Origin};
use schema_lsp_core::stack;

// With glibc's, a validating decode spends a third of its time in the allocator. On Linux the addon is linked so that
// it is never unloaded, which an allocator with thread destructors needs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[napi(object, object_from_js = false)]
pub struct Failure {
    pub kind: String,
    pub message: String,
    pub details: String,
}

impl From<host::Failure> for Failure {
    fn from(failure: host::Failure) -> Self {
        Self { kind: failure.kind.to_owned(), message: failure.message, details: failure.details }
    }
}

fn outcome<T>(result: Result<T, host::Failure>) -> Either<T, Failure> {
    result.map_or_else(|failure| Either::B(failure.into()), Either::A)
}

/// JSON that `JSON.parse` might change.
#[napi(object, object_from_js = false)]
pub struct WithLargeNumber {
    pub text: String,
}

#[napi]
pub struct Compiled(HostCodec);

#[napi(catch_unwind)]
pub fn compile(schema: String, profile: String, has_model: bool) -> Either<Compiled, Failure> {
    outcome(HostCodec::new(&schema, &profile, has_model).map(Compiled))
}

#[napi]
impl Compiled {
    #[napi(catch_unwind)]
    pub fn schema(&self) -> String {
        self.0.schema()
    }

    #[napi(catch_unwind)]
    pub fn residuals(&self) -> String {
        self.0.residuals()
    }

    #[napi(catch_unwind)]
    pub fn name(&self) -> Option<String> {
        self.0.name()
    }

    #[napi(catch_unwind)]
    pub fn packaged(&self, packaging: String, name: String, description: Option<String>) -> Either<String, Failure> {
        outcome(self.0.packaged(&packaging, &name, description.as_deref()))
    }

    #[napi(catch_unwind)]
    pub fn decode(&self, answer: String) -> Either3<String, WithLargeNumber, Failure> {
        match self.0.decode(&answer) {
            Ok(text) if numbers::has_large(&text) => Either3::B(WithLargeNumber { text }),
            Ok(text) => Either3::A(text),
            Err(failure) => Either3::C(failure.into()),
        }
    }

    #[napi(catch_unwind)]
    pub fn encode(&self, value: String) -> Either<String, Failure> {
        outcome(self.0.encode(&value))
    }

    #[napi(catch_unwind)]
    pub fn partial(&self, prefix: String) -> Either<Option<String>, Failure> {
        outcome(self.0.partial(&prefix))
    }
}

#[napi(object, object_to_js = false)]
pub struct Issue {
    pub path: Vec<String>,
    pub message: String,
}

#[napi(catch_unwind)]
pub fn failure_of_model(issues: Vec<Issue>) -> Failure {
    host::Failure::of_model(issues.into_iter().map(|issue| (issue.path, issue.message)).collect()).into()
}

#[napi(catch_unwind)]
pub fn sent_name(name: String) -> String {
    host::sent_name(&name)
}

#[napi(catch_unwind)]
pub fn answer_in(reply: String, profile: String) -> Either<String, Failure> {
    outcome(host::answer_in(&reply, &profile))
}

#[napi(catch_unwind)]
pub fn calls_in(reply: String, profile: String) -> Either<String, Failure> {
    outcome(host::calls_in(&reply, &profile))
}

#[napi(catch_unwind)]
pub fn check(text: String, profile: String) -> Either<String, Failure> {
    outcome(host::check(&text, &profile))
}

#[napi(catch_unwind)]
pub fn check_request(body: String, profile: String) -> Either<String, Failure> {
    outcome(host::check_request(&body, &profile))
}

#[napi(catch_unwind)]
pub fn without_flags(source: String, flags: String) -> Option<String> {
    stack::with_room_for_schema(|| pattern::with_flags(&source, &flags, Origin::JavaScript))
}
