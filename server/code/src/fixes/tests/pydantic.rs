use super::Frame;

/// With no repairs but those of Pydantic's own schema.
const RAW: Frame = Frame {
    file: "models.py",
    before: "",
    after: "",
    others: &[(
        "ask.py",
        "from openai import OpenAI\nfrom models import M\nOpenAI().responses.create(model='gpt-5', text={'format': \
         {'type': 'json_schema', 'name': 'm', 'strict': True, 'schema': M.model_json_schema()}})\n",
    )],
};
const MODULE: Frame = Frame {
    others: &[
        (
            "ask.py",
            "from openai import OpenAI\nfrom models import M\nOpenAI().responses.parse(model='gpt-5', text_format=M)\n",
        ),
        ("shared.py", "Scores = dict[str, int]\n"),
    ],
    ..RAW
};
/// The comment keeps its names in use.
const IMPORTS: &str = "from pathlib import Path\n\
    from typing import Annotated, Any, List, Literal, NotRequired, Optional, Self, Set, TypedDict, Union\n\
    from pydantic import UUID4, AfterValidator, AnyUrl, BaseModel, ConfigDict, Discriminator, Field, field_validator\n\
    # Annotated Any AnyUrl Discriminator Field NotRequired Path Set\n\n";
const CLASSES: Frame = Frame { before: IMPORTS, ..MODULE };
const PETS: Frame = Frame {
    before: IMPORTS,
    after: "class Cat(BaseModel):\n    kind: Literal['cat']\nclass Dog(BaseModel):\n    kind: Literal['dog']\n",
    ..RAW
};
const TOOL: Frame = Frame { others: &[], ..RAW };

#[test]
fn a_map_becomes_a_list_of_entries() {
    let title = MODULE.fixes(
        "map-object",
        r#"
        from pydantic import BaseModel, Field


        # What is billed.
        class M(BaseModel):
            line_totals: dict[str, float] = Field(default_factory=dict, description="By line")  # in euros"#,
        r#"
        from pydantic import BaseModel, Field


        class LineTotalsEntry(BaseModel):
            key: str
            value: float


        # What is billed.
        class M(BaseModel):
            line_totals: list[LineTotalsEntry] = Field(default_factory=list, description="By line")  # in euros"#,
    );
    assert_eq!(title, "Replace `dict` with a list of `LineTotalsEntry` (changes the answer's shape)");
}

#[test]
fn the_old_style_and_its_imports_are_kept_up() {
    MODULE.fixes(
        "map-object",
        "
        from typing import (
        \tAny,
        \tDict,
        \tOptional,
        )
        import pydantic as p
        AEntry = 1
        class M(p.BaseModel):
        \ta: Optional[Dict[str, Dict[int, Any]]] = {}",
        "
        from typing import (
        \tList,
        \tOptional,
        )
        import pydantic as p
        AEntry = 1
        class AValueEntry(p.BaseModel):
        \tkey: int
        \tvalue: str


        class AEntry2(p.BaseModel):
        \tkey: str
        \tvalue: List[AValueEntry]


        class M(p.BaseModel):
        \ta: Optional[List[AEntry2]] = []",
    );
}

#[test]
fn an_entry_is_of_its_owner_s_kind() {
    CLASSES.fixes(
        "map-object",
        "
        import dataclasses
        @dataclasses.dataclass(frozen=True)
        class Row:
            a: list[dict[str, int]] = dataclasses.field(default_factory=list)
        class M(BaseModel):
            row: Row",
        "
        import dataclasses
        @dataclasses.dataclass(frozen=True)
        class AEntry:
            key: str
            value: int


        @dataclasses.dataclass(frozen=True)
        class Row:
            a: list[list[AEntry]] = dataclasses.field(default_factory=list)
        class M(BaseModel):
            row: Row",
    );
    CLASSES.fixes(
        "map-object",
        "
        class Row(TypedDict):
            a: Annotated[dict[str, 'M'], Field(min_length=1)] | None
        class M(BaseModel):
            row: Row",
        "
        class AEntry(TypedDict):
            key: str
            value: 'M'


        class Row(TypedDict):
            a: Annotated[list[AEntry], Field(min_length=1)] | None
        class M(BaseModel):
            row: Row",
    );
    CLASSES.fixes(
        "map-object",
        "
        class M(BaseModel, extra='forbid'):
            a: dict[str, int] = {'b': 1}",
        "
        class AEntry(BaseModel):
            model_config = ConfigDict(extra='forbid')

            key: str
            value: int


        class M(BaseModel, extra='forbid'):
            a: list[AEntry] = [AEntry(key='b', value=1)]",
    );
    CLASSES.fixes(
        "map-object",
        "
        class Closed(BaseModel, extra='forbid'): ...
        class M(Closed):
            a: dict",
        "
        class Closed(BaseModel, extra='forbid'): ...
        class AEntry(Closed):
            key: str
            value: str


        class M(Closed):
            a: list[AEntry]",
    );
}

#[test]
fn a_tool_gets_the_imports_that_it_needs() {
    TOOL.fixes(
        "map-object",
        "
        from agents import function_tool

        @function_tool
        def tag(labels: dict[str, str] | None = None): ...",
        "
        from agents import function_tool
        from pydantic import BaseModel

        class LabelsEntry(BaseModel):
            key: str
            value: str


        @function_tool
        def tag(labels: list[LabelsEntry] | None = None): ...",
    );
    TOOL.fixes(
        "unsupported-format",
        "
        import os
        from pathlib import Path

        from agents import function_tool

        @function_tool
        def read(path: Path = Path('a'), lines: int = 1): ...",
        "
        import os
        from typing import Annotated

        from agents import function_tool
        from pydantic import Field

        @function_tool
        def read(path: Annotated[str, Field(description='The value is in the path format.')] = 'a', lines: int = 1): ...",
    );
}

#[test]
fn nothing_is_offered_that_would_break_the_model() {
    for snippet in [
        "from shared import Scores\nclass M(BaseModel):\n    a: Scores",
        "class M(BaseModel):\n    a: 'dict[str, int]'",
        "class M(BaseModel):\n    a: dict[str, int] = Field(default_factory=load)",
        "class M(BaseModel):\n    a: list[dict[str, int]] = [{'b': 1}]",
        "class M(BaseModel):\n    a: dict[str, Self]",
        "class M(BaseModel):\n    class Inner(BaseModel):\n        b: int\n    a: dict[str, Inner]",
        "class M(BaseModel):\n    a: dict[str, int]\n    @field_validator('a')\n    def check(cls, a): ...",
        "class M(BaseModel):\n    a: Annotated[dict[str, int], AfterValidator(check)]",
        "Scores = dict[str, int]\nclass M(BaseModel):\n    a: Scores\n    b: Scores = {}",
    ] {
        CLASSES.offers_nothing("map-object", snippet);
    }
    CLASSES.offers_nothing("unsupported-format", "class M(BaseModel):\n    a: UUID4 = Field(default_factory=uuid4)");
    TOOL.offers_nothing("map-object", "from agents import function_tool\n@function_tool\ndef f(**a: int): ...");
    TOOL.offers_nothing(
        "map-object",
        "from agents import function_tool\nBaseModel = 1\n@function_tool\ndef f(a: dict): ...",
    );
}

fn field(declaration: &str) -> String {
    format!("class M(BaseModel):\n    {declaration}")
}

#[test]
fn a_format_becomes_a_description() {
    let rule = "unsupported-format";
    let title = MODULE.fixes(
        rule,
        "from pydantic import BaseModel, HttpUrl\nclass M(BaseModel):\n    a: HttpUrl",
        "from pydantic import BaseModel, Field\nclass M(BaseModel):\n    a: str = Field(description=\"The value is in the uri format.\")",
    );
    assert_eq!(title, "Replace `HttpUrl` with a described `str` (drops a check)");
    for (before, after) in [
        (
            "a: Optional[AnyUrl] = None",
            r#"a: Optional[str] = Field(default=None, description="The value is in the uri format.")"#,
        ),
        (
            "a: list[Path] = Field([], alias='b')",
            "a: list[str] = Field([], alias='b', description='Each string is in the path format.')",
        ),
        (
            "a: AnyUrl = Field(description='''Home''')",
            "a: str = Field(description='''Home. The value is in the uri format.''')",
        ),
        ("a: Annotated[AnyUrl, 'Home.']", "a: Annotated[str, 'Home. The value is in the uri format.']"),
        (
            "a: AnyUrl = Field(\n        ...,\n        title='A',  # short\n    )",
            "a: str = Field(\n        ...,\n        title='A',  # short\n        description='The value is in the uri format.',\n    )",
        ),
    ] {
        CLASSES.fixes(rule, &field(before), &field(after));
    }
}

#[test]
fn a_discriminator_goes() {
    let title = PETS.fixes("one-of", &field("a: Cat | Dog = Field(..., discriminator='kind')"), &field("a: Cat | Dog"));
    assert_eq!(title, "Remove the discriminator (parse errors get vaguer)");
    for (before, after) in [
        ("a: Union[Cat, Dog] = Field(discriminator='kind', title='A')", "a: Union[Cat, Dog] = Field(title='A')"),
        ("a: list[Annotated[Cat | Dog, Discriminator('kind')]]", "a: list[Cat | Dog]"),
        ("a: Annotated[Cat | Dog, Field(discriminator='kind'), 'A']", "a: Annotated[Cat | Dog, 'A']"),
        (
            "a: Annotated[\n        Cat  # small\n        | Dog,\n        Field(discriminator='kind'),\n    ]",
            "a: (\n        Cat  # small\n        | Dog\n    )",
        ),
    ] {
        PETS.fixes("one-of", &field(before), &field(after));
    }
    let title = PETS.fixes(
        "one-of",
        "Pet = Annotated[Cat | Dog, Field(discriminator='kind')]\nclass M(BaseModel):\n    a: Pet",
        "Pet = Cat | Dog\nclass M(BaseModel):\n    a: Pet",
    );
    assert!(title.starts_with("Remove the discriminator in `Pet`"));
}

#[test]
fn a_set_becomes_a_list_and_any_value_a_string() {
    let rule = "unsupported-keyword";
    let title = CLASSES.fixes(rule, &field("a: set[str] = {'b'}"), &field("a: list[str] = ['b']"));
    assert_eq!(title, "Replace `set` with a list (items may repeat)");
    CLASSES.fixes(
        rule,
        &field("a: Set[str] = Field(default_factory=set)"),
        &field("a: List[str] = Field(default_factory=list)"),
    );
    CLASSES.fixes(
        "missing-type",
        &field("a: Any"),
        &field(r#"a: str = Field(description="Any value, written as JSON text.")"#),
    );
}

#[test]
fn a_default_goes() {
    let (frame, rule) = (Frame { before: IMPORTS, ..RAW }, "optional-property");
    frame.fixes(rule, &field("a: int | None = None"), &field("a: int | None"));
    frame.fixes(rule, &field("a: int = None"), &field("a: int | None"));
    frame.fixes(rule, &field("a: int = None\n    b: Optional[int]"), &field("a: Optional[int]\n    b: Optional[int]"));
    frame.fixes(rule, &field("a: Annotated[int, Field(default=5, ge=0)]"), &field("a: Annotated[int, Field(ge=0)]"));
    let title = frame.fixes(rule, &field("a: int = Field(5, ge=0)"), &field("a: int = Field(ge=0)"));
    assert_eq!(title, "Require it, without its default (drops the default)");
    frame.fixes(
        rule,
        "class Row(TypedDict):\n    a: NotRequired[int]\nclass M(BaseModel):\n    row: Row",
        "class Row(TypedDict):\n    a: int | None\nclass M(BaseModel):\n    row: Row",
    );
}

#[test]
fn extra_keywords_are_a_literal() {
    CLASSES.fixes(
        "misspelt-keyword",
        &field("a: list[int] = Field(json_schema_extra={'min_items': 1})"),
        &field("a: list[int] = Field(json_schema_extra={'minItems': 1})"),
    );
}

#[test]
fn other_keys_are_forbidden() {
    let frame = Frame { before: IMPORTS, ..RAW };
    frame.fixes("open-object", &field("a: int"), &field("model_config = ConfigDict(extra=\"forbid\")\n\n    a: int"));
    frame.fixes(
        "open-object",
        &field("model_config = ConfigDict(title='A')\n    a: int"),
        &field("model_config = ConfigDict(title='A', extra='forbid')\n    a: int"),
    );
    CLASSES.fixes(
        "map-object",
        &field("a: int\n    class Config:\n        extra = 'allow'"),
        &field("a: int\n    class Config:\n        extra = 'forbid'"),
    );
}
