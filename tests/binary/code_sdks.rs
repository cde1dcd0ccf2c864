//! What is reported from reading a program. Each verdict is that of the request which the real SDK made, or its throw.

use crate::support::*;

const PYPROJECT: &str = r#"[project]
name = "app"
dependencies = ["openai==3.77.0", "pydantic==2.14.4", "openai-agents==0.30.0", "langchain==1.7.1",
  "langchain-openai==1.8.11", "instructor==1.18.0", "pydantic-ai==2.85.0"]
"#;
const PACKAGE: &str = r#"{"dependencies": {"zod": "4.6.7", "openai": "6.49.0", "ai": "6.0.347",
  "@ai-sdk/openai": "3.0.141", "@openai/agents": "0.20.0", "@langchain/openai": "1.5.8"}}"#;

const MODELS: &str = r#"
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, Optional, TypeVar
from typing_extensions import NotRequired, TypeAliasType, TypedDict
from pydantic import UUID4, BaseModel, ConfigDict, Field, RootModel
T = TypeVar("T")
class Cat(BaseModel): kind: Literal["cat"]
class Dog(BaseModel): kind: Literal["dog"]
class Tree(BaseModel): kids: list["Tree"]
class Forest(BaseModel): tree: Tree
class Described(BaseModel): cat: Cat = Field(description="d")
class Page(BaseModel, Generic[T]): items: list[T]
class Names(RootModel[list[str]]): pass
class Mixed(TypedDict): x: Literal["a", 1]
class Keyed(TypedDict): x: UUID4
class Sparse(TypedDict): x: NotRequired[int]
@dataclass
class Plain: x: int
"#;
const SCHEMAS: &str = r#"
const Cat = z.object({ kind: z.literal("cat") }), Dog = z.object({ kind: z.literal("dog") });
const Item = z.object({ name: z.string() });
const Tree = z.object({ kids: z.array(z.lazy(() => Tree)) });
const Named = z.object({ a: z.string() }).meta({ id: "Named" });
const fresh = () => z.object({ a: z.string() });
"#;
const THROWS: &str = "model-error";

/// Each case goes in place of `@@`, and gives the rules of its errors.
#[track_caller]
fn check(extension: &str, program: &str, cases: &[(&str, &str)]) {
    let project = Project::new(&[("pyproject.toml", PYPROJECT), ("package.json", PACKAGE)]);
    let name = |index: usize| format!("case{index}.{extension}");
    for (index, (case, _)) in cases.iter().enumerate() {
        project.write(&name(index), program.replace("@@", case));
    }
    let report = project.run("--check --format json").json();
    for (index, (case, expected)) in cases.iter().enumerate() {
        let of_case = |key: &str| report[key].as_array().unwrap().iter().filter(move |it| it["file"] == name(index));
        let errors = of_case("findings").filter(|finding| finding["severity"] == "error");
        let rules: std::collections::BTreeSet<_> = errors.map(|finding| finding["rule"].as_str().unwrap()).collect();
        assert_eq!(Vec::from_iter(rules).join(" "), *expected, "{case}");
        assert!(of_case("schemas").next().is_some(), "no site in {case}");
    }
}

#[track_caller]
fn python(program: &str, cases: &[(&str, &str)]) {
    check("py", &format!("{MODELS}{program}\n"), cases);
}

#[track_caller]
fn zod(package: &str, program: &str, cases: &[(&str, &str)]) {
    let schemas = SCHEMAS.lines().filter(|line| package == "zod" || !line.contains(".meta("));
    check("ts", &format!("import {{ z }} from '{package}';{}\n{program}\n", Vec::from_iter(schemas).join("\n")), cases);
}

const LANGCHAIN: &str = "from langchain_openai import ChatOpenAI\nllm = ChatOpenAI(model='gpt-5')\n";

#[test]
fn langchain_converts_classes_and_dicts_its_own_way() {
    python(
        &format!("{LANGCHAIN}llm.with_structured_output(@@)"),
        &[
            ("Mixed, strict=True", ""),
            ("Keyed, strict=True", ""),
            ("Sparse", THROWS),
            ("list[Cat]", THROWS),
            ("Cat | Dog", THROWS),
            ("load() | {'title': 'T'}", ""),
            ("Page[Cat], method='function_calling'", "invalid-name"),
            ("{'type': 'object', 'properties': {}}", THROWS),
            (
                "{'name': 'f', 'strict': True, 'schema': {'type': 'object', 'properties': {'a': {'type': 'string'}}}}",
                "open-object optional-property",
            ),
        ],
    );
}

#[test]
fn a_langchain_agent_keeps_references() {
    let imports =
        "from langchain.agents import create_agent\nfrom langchain.agents.structured_output import ProviderStrategy\n";
    python(
        &format!("{LANGCHAIN}{imports}create_agent(llm, response_format=ProviderStrategy(@@, strict=True))"),
        &[
            ("Forest", ""),
            ("Described", "ref-siblings"),
            ("Tree", THROWS),
            ("Cat | Dog", THROWS),
            ("Page[Cat]", "invalid-name"),
        ],
    );
}

#[test]
fn a_langchain_tool_loses_some_of_its_own_fields_arguments() {
    let tool =
        "from langchain_core.tools import tool\n@tool\ndef f(x: @@): 'Does it.'\nllm.bind_tools([f], strict=True)";
    python(
        &format!("{LANGCHAIN}{tool}"),
        &[
            ("Annotated[Cat | Dog, Field(discriminator='kind')]", ""),
            ("list[Annotated[Cat | Dog, Field(discriminator='kind')]]", "one-of"),
            ("str = Field(json_schema_extra={'format': 'uri'})", ""),
        ],
    );
}

#[test]
fn instructor_sends_a_class_as_the_root() {
    python(
        "import instructor, openai\ninstructor.from_openai(openai.OpenAI()).create(model='gpt-5', response_model=@@)",
        &[("Tree", ""), ("list[Plain]", ""), ("Plain", THROWS), ("Names", "root-type"), ("Page[Cat]", "invalid-name")],
    );
}

#[test]
fn pydantic_ai_outputs_and_tools() {
    let imports = "from pydantic_ai import Agent, NativeOutput, RunContext\n";
    python(
        &format!("{imports}Agent('openai:gpt-5', output_type=@@)"),
        &[("Names", THROWS), ("Page[Cat]", ""), ("NativeOutput(Page[Cat])", "invalid-name")],
    );
    python(
        &format!("{imports}agent = Agent('openai:gpt-5')\n@agent.tool_plain\ndef f(@@): pass"),
        &[
            ("x: Any", "missing-type"),
            ("x: Any = Field(description='d')", ""),
            ("x: int, context: RunContext[Any]", THROWS),
        ],
    );
}

#[test]
fn openai_and_its_agents_throw_on_misplaced_arguments() {
    python(
        "from agents import RunContextWrapper, function_tool\n@function_tool\ndef f(@@): pass",
        &[("context: RunContextWrapper[Any], x: int", ""), ("x: int, context: RunContextWrapper[Any]", THROWS)],
    );
    python(
        "import openai\nopenai.OpenAI().responses.parse(text_format=Cat, text=@@)",
        &[("{'verbosity': 'low'}", ""), ("{'format': {'type': 'text'}}", THROWS)],
    );
}

#[test]
fn typed_extras_and_aliases_are_converted() {
    let model = "Tags = TypeAliasType('Tags', list[Cat])\nclass Root(BaseModel):\n  model_config = ConfigDict(extra='allow')\n  __pydantic_extra__: dict[str, Tags]\n";
    let converted =
        Project::new(&[("a.py", &format!("{MODELS}{model}"))]).run("convert a.py:Root").expect(0, "\"cat\"");
    assert!(!converted.stdout.contains("JsonValue"));
}

const AGENTS: &str = "import { Agent, tool } from '@openai/agents';\n";

#[test]
fn the_agents_fallback_sends_no_checks_and_knows_few_types() {
    let program = format!("{AGENTS}tool({{ name: 'f', parameters: z.object({{ @@ }}) }});");
    let both = [
        ("x: z.string().url()", "unsupported-format"),
        ("x: z.string().url(), y: z.string().optional()", ""),
        ("x: z.string().regex(/^(?!a)/).optional()", ""),
        ("x: z.string().regex(/a/).regex(/b/)", ""),
        ("x: Item.and(Cat)", ""),
        ("x: z.any(), y: z.string().optional()", THROWS),
        ("x: Tree.optional()", THROWS),
        ("x: z.date()", THROWS),
    ];
    zod("zod", &program, &both);
    zod("zod/v3", &program, &both);
    zod("zod", &program, &[("x: z.xor([Cat, Dog])", ""), ("x: Named.describe('d'), y: z.string().optional()", "")]);
    zod("zod/v3", &program, &[("x: z.string().trim().url()", ""), ("x: z.string().url().refine(Boolean)", "")]);
}

#[test]
fn agents_take_other_roots_only_from_zod_4_and_zod_only_when_strict() {
    let program = format!("{AGENTS}@@;");
    let transformed = "new Agent({ outputType: Item.transform(it => it) })";
    zod("zod", &program, &[(transformed, ""), ("tool({ name: 'f', parameters: Item, strict: false })", THROWS)]);
    zod(
        "zod/v3",
        &program,
        &[(transformed, THROWS), ("new Agent({ outputType: z.object({ x: z.string().url().refine(Boolean) }) })", "")],
    );
}

#[test]
fn the_ai_sdk_writes_draft_7() {
    let program = "import { generateText, Output, tool } from 'ai';\nimport { openai } from '@ai-sdk/openai';\ngenerateText({ model: openai('gpt-5'), @@ });";
    zod(
        "zod",
        program,
        &[
            ("tools: { f: tool({ inputSchema: Tree, strict: true }) }", "all-of"),
            ("tools: { f: tool({ inputSchema: z.object({ x: z.tuple([z.string()]) }) }) }", "tuple"),
            ("tools: { f: tool({ inputSchema: z.object({ x: z.string().emoji() }) }) }", "unsupported-pattern"),
            ("output: Output.object({ schema: Tree })", ""),
            ("output: Output.object({ schema: Named })", "root-ref"),
            ("output: Output.array({ element: z.object({ x: Named }) })", "dangling-ref"),
        ],
    );
    zod(
        "zod/v3",
        program,
        &[
            ("output: Output.object({ schema: z.object({ x: z.coerce.string() }) })", "optional-property"),
            ("tools: { f: tool({ inputSchema: z.object({ x: z.array(z.any()) }) }) }", "missing-items"),
            ("tools: { f: tool({ inputSchema: z.object({ x: z.array(z.unknown()) }) }) }", ""),
        ],
    );
}

#[test]
fn the_openai_helpers() {
    let program = "import { zodTextFormat } from 'openai/helpers/zod';\nzodTextFormat(z.object({ x: @@ }), 'n');";
    zod("zod", program, &[("Named.default({ a: '' })", "ref-siblings"), ("Named.readonly()", "ref-siblings")]);
    zod(
        "zod/v3",
        program,
        &[("z.nativeEnum({ A: 1, B: 'b' })", ""), ("z.string().default('a').optional()", "optional-property")],
    );
}

#[test]
fn langchain_for_javascript() {
    let model = "import { ChatOpenAI } from '@langchain/openai';\nconst llm = new ChatOpenAI({ model: 'gpt-5' });\n";
    let with =
        |options: &str| format!("{model}llm.bindTools([{{ name: 'f', schema: z.object({{ @@ }}) }}], {options});");
    zod(
        "zod",
        &format!("{model}llm.withStructuredOutput(z.object({{ x: @@ }}));"),
        &[
            ("Item.and(Cat)", "all-of"),
            ("z.preprocess(String, z.string())", THROWS),
            ("Named.meta({ title: 't' })", ""),
        ],
    );
    zod("zod", &with("{}"), &[("x: z.tuple([z.string()])", "")]);
    zod("zod/v3", &with("{ strict: true }"), &[("x: Item, y: Item", "ref-target"), ("x: fresh(), y: fresh()", "")]);
}
