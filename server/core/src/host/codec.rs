//! One schema's codec, from text to text.

use serde_json::{Value as Json, json};

use super::model_schema::as_the_model_means_it;
use super::{Failure, profile_named};
use crate::api;
use crate::codec::Codec;
use crate::provider::{Contents, Found, Packaging};
use crate::schema::Schema;
use crate::stack::{self, Deep};
use crate::syntax::Keyword::{self, Description, Ref, Title};
use crate::syntax::{Node, Notation, Quoted};

const MOST_REFERENCES_TO_LABEL: usize = 8;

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
            let found = self.found();
            found.name().filter(|name| !name.is_empty()).map(str::to_owned).or_else(|| self.label(&found, Title))
        })
    }

    fn found(&self) -> Found<'_> {
        Contents::of(&self.codec.document().main, true).schemas().into_iter().next().expect("the codec was made of one")
    }

    /// A generator writes a model that is recursive or has an id as a reference, and leaves these at its target.
    fn label(&self, found: &Found<'_>, keyword: Keyword) -> Option<String> {
        let schema = Schema::new(self.codec.document(), found.root.clone());
        let target = |node: &&Node| schema.references.resolve(node.get(Ref)?).ok();
        let mut chain = std::iter::successors(Some(&schema.root), target).take(MOST_REFERENCES_TO_LABEL);
        chain.find_map(|node| node.text(keyword).filter(|text| !text.is_empty())).map(str::to_owned)
    }

    /// As `convert --as` gives it: `responses`, `chat`, `tool` or `chat-tool`.
    pub fn packaged(&self, packaging: &str, name: &str, description: Option<&str>) -> Result<String, Failure> {
        let unknown = |_| Failure::of_argument(format!("there is no packaging {}", Quoted(packaging)));
        let packaging: Packaging = serde_json::from_value(packaging.into()).map_err(unknown)?;
        if name.is_empty() {
            return Err(Failure::of_argument("a format or a tool needs a name".to_owned()));
        }
        stack::with_room_for_schema(|| {
            let found = self.found();
            let is_behind_reference = packaging.is_tool() && found.holder.is_none() && found.root.has(Ref);
            let own = is_behind_reference.then(|| self.label(&found, Description)).flatten();
            Ok(packaging.described(self.codec.provider(), &found, name, description.or(own.as_deref())).compact())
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
