//! One schema's codec, from text to text.

use serde_json::{Value as Json, json};

use super::model_schema::as_the_model_means_it;
use super::{Failure, profile_named};
use crate::api;
use crate::codec::Codec;
use crate::provider::{Contents, Packaging};
use crate::stack::{self, Deep};
use crate::syntax::Keyword::Title;
use crate::syntax::{Notation, Quoted};

pub struct HostCodec {
    codec: Deep<Codec>,
    has_model: bool,
}

impl HostCodec {
    /// `schema` may also be a format or a tool. With `has_model`, the host validates by a model of its own, and the codec
    /// only reshapes.
    pub fn new(schema: &str, profile: &str, has_model: bool) -> Result<Self, Failure> {
        let profile = profile_named(profile)?;
        stack::with_room_for_schema(|| {
            let document = api::parse(schema, Notation::Json)?;
            let document = if has_model { as_the_model_means_it(document)? } else { document };
            Ok(Self { codec: Deep::new(Codec::of_document(document, profile)?), has_model })
        })
    }

    /// The provider schema.
    pub fn schema(&self) -> String {
        stack::with_room_for_schema(|| self.codec.provider().compact())
    }

    /// `[{pointer, check}]`
    pub fn residuals(&self) -> String {
        let residual = |(pointer, check)| json!({ "pointer": pointer, "check": check });
        stack::with_room_for_schema(|| self.codec.residual_checks().map(residual).collect::<Json>().to_string())
    }

    /// That of the format or the tool, or else the schema's title.
    pub fn name(&self) -> Option<String> {
        stack::with_room_for_schema(|| {
            let found = Contents::of(&self.codec.document().main, true).schemas().into_iter().next()?;
            found.name().or(found.root.text(Title)).filter(|name| !name.is_empty()).map(str::to_owned)
        })
    }

    /// As `convert --as` gives it: `responses`, `chat`, `tool` or `chat-tool`.
    pub fn packaged(&self, packaging: &str, name: &str, description: Option<&str>) -> Result<String, Failure> {
        let unknown = |_| Failure::of_argument(format!("there is no packaging {}", Quoted(packaging)));
        let packaging: Packaging = serde_json::from_value(packaging.into()).map_err(unknown)?;
        if name.is_empty() {
            return Err(Failure::of_argument("a format or a tool needs a name".to_owned()));
        }
        stack::with_room_for_schema(|| {
            let schemas = Contents::of(&self.codec.document().main, true).schemas();
            let found = schemas.first().expect("the codec was made of one");
            Ok(packaging.described(self.codec.provider(), found, name, description).compact())
        })
    }

    pub fn decode(&self, answer: &str) -> Result<String, Failure> {
        Ok(self.codec.decode_text(answer, !self.has_model)?)
    }

    pub fn encode(&self, value: &str) -> Result<String, Failure> {
        Ok(self.codec.encode_text(value, !self.has_model)?)
    }

    /// The value so far, in the source's shape and unvalidated. `None` while there is none.
    pub fn partial(&self, prefix: &str) -> Result<Option<String>, Failure> {
        Ok(self.codec.decode_prefix(prefix)?)
    }
}
