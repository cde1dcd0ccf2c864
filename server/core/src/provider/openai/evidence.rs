//! The public reports that the table rests on. No API was called to make them.

use crate::provider::Evidence;

pub const GUIDE: Evidence = Evidence {
    what: "OpenAI's Structured Outputs guide",
    date: "2026-11-27",
    url: "https://developers.openai.com/api/docs/guides/structured-outputs",
};

pub const FUNCTION_GUIDE: Evidence = Evidence {
    what: "OpenAI's function calling guide",
    date: "2026-10-10",
    url: "https://developers.openai.com/api/docs/guides/function-calling",
};

pub const SPECIFICATION: Evidence = Evidence {
    what: "OpenAI's OpenAPI description",
    date: "2026-08-21",
    url: "https://github.com/openai/openai-openapi/blob/f85dbe223d40e1a31cba812ab2d755c7e98a92a3/openapi.yaml",
};

pub const PROBE: Evidence = Evidence {
    what: "API replies to 50 schemas, recorded by schemalint",
    date: "2026-06-15",
    url: "https://github.com/1nder-labs/schemalint/blob/231dcf6873fe4ddbe5435348fa59278094c34e80/scripts/validation/results/openai_2026-06-15.json",
};

pub const LIMITS_PROBE: Evidence = Evidence {
    what: "API replies on depth and enum size, recorded by schemalint",
    date: "2026-06-16",
    url: "https://github.com/1nder-labs/schemalint/blob/456ced8568fada39ad6b7a84f6ea22dcdfe87eaa/scripts/validation/results/probe_limits_2026-06-16.json",
};

pub const FOUNDRY: Evidence = Evidence {
    what: "A live probe by the foundry project",
    date: "2026-09-27",
    url: "https://github.com/Videe91/foundry/blob/a0fccc7c31e78d5c13aab3afe691494022ce31fc/tests/integration/test_openai_graph_schema_probe_live.py",
};

pub const PROXY: Evidence = Evidence {
    what: "Live results noted in openai-to-anthropic-proxy",
    date: "2026",
    url: "https://github.com/HeylonNHP/openai-to-anthropic-proxy/blob/f53653bd02c6da00c061e4134af31626cc15d2b7/src/translate.rs",
};

pub const NODE_SDK: Evidence = Evidence {
    what: "The Node SDK's client-side checks",
    date: "2026-08-21",
    url: "https://github.com/openai/openai-node/blob/7b7d6ca71130d37ec09792c50056b47861f2eccf/src/lib/transform.ts",
};

pub const NODE_SDK_DOCS: Evidence = Evidence {
    what: "The Node SDK's notes on fine-tuned models",
    date: "2026-08-21",
    url: "https://github.com/openai/openai-node/blob/7b7d6ca71130d37ec09792c50056b47861f2eccf/docs/helpers.md",
};

pub const JAVA_SDK: Evidence = Evidence {
    what: "The Java SDK's client-side validator",
    date: "2026-08-21",
    url: "https://github.com/openai/openai-java/blob/5f499c32/openai-java-core/src/main/kotlin/com/openai/core/JsonSchemaValidator.kt",
};

pub const STRESS_TEST: Evidence = Evidence {
    what: "A stress test by jsonschema-llm",
    date: "2026-02",
    url: "https://github.com/dotslashderek/jsonschema-llm/blob/d61f853/original_stress_test_report.md",
};

pub const ROOT_KEYWORDS: Evidence = Evidence {
    what: "A refusal reported to home-generative-agent",
    date: "2026-08-12",
    url: "https://github.com/goruck/home-generative-agent/pull/545",
};

pub const LAX_ROOT: Evidence = Evidence {
    what: "A refusal without strict mode, reported to the Vercel AI SDK",
    date: "2025-07-02",
    url: "https://github.com/vercel/ai/issues/7005",
};

pub const LAX_ITEMS: Evidence = Evidence {
    what: "A refusal without strict mode, reported to fastcore",
    date: "2026-04-01",
    url: "https://github.com/AnswerDotAI/fastcore/issues/798",
};

pub const METASCHEMA: Evidence = Evidence {
    what: "A refusal reported to vscode-unify-chat-provider",
    date: "2026-05-03",
    url: "https://github.com/smallmain/vscode-unify-chat-provider/issues/162",
};

pub const UNTYPED: Evidence = Evidence {
    what: "A refusal reported to iterion",
    date: "2026-07-21",
    url: "https://github.com/SocialGouv/iterion/issues/250",
};

pub const NULLABLE: Evidence = Evidence {
    what: "A report to the Node SDK",
    date: "2025-04-09",
    url: "https://github.com/openai/openai-node/issues/1461",
};

pub const LINE_FEED: Evidence = Evidence {
    what: "A refusal of a line feed in an enum",
    date: "2026-09-22",
    url: "https://github.com/kchanis1223/-SKALA-KVCache_Report_Agent/pull/61",
};

pub const LOOKAROUND: Evidence = Evidence {
    what: "A refusal of lookaround, reported to the Vercel AI SDK",
    date: "2026-09-17",
    url: "https://github.com/vercel/ai/pull/21037",
};

pub const UNICODE_PROPERTY: Evidence = Evidence {
    what: "A refusal of a Unicode property, reported to opencodex",
    date: "2026-09-09",
    url: "https://github.com/lidge-jun/opencodex/pull/4072",
};

pub const URI_FORMAT: Evidence = Evidence {
    what: "A refusal reported to oh-my-pi",
    date: "2026-02-28",
    url: "https://github.com/can1357/oh-my-pi/issues/206",
};

pub const LIST_ITEMS: Evidence = Evidence {
    what: "A refusal reported to VS Code",
    date: "2025-03-24",
    url: "https://github.com/microsoft/vscode/issues/244467",
};

pub const REF_SIBLINGS: Evidence = Evidence {
    what: "A refusal reported to hindsight",
    date: "2026-08-31",
    url: "https://github.com/vectorize-io/hindsight/pull/3944",
};

pub const REF_TARGET: Evidence = Evidence {
    what: "A refusal reported to .NET Extensions",
    date: "2025-10-14",
    url: "https://github.com/dotnet/extensions/issues/6918",
};

pub const REF_MISSING: Evidence = Evidence {
    what: "A refusal reported to the Node SDK",
    date: "2024-08-07",
    url: "https://github.com/openai/openai-node/issues/970",
};

pub const REF_ESCAPES: Evidence = Evidence {
    what: "A report to the Node SDK",
    date: "2025-10-09",
    url: "https://github.com/openai/openai-node/issues/1679",
};

pub const NAME_PATTERN: Evidence = Evidence {
    what: "A refusal reported to 5ire",
    date: "2025-01-07",
    url: "https://github.com/nanbingxyz/5ire/issues/33",
};

pub const FORMAT_SHAPE: Evidence = Evidence {
    what: "A refusal reported to Spring AI",
    date: "2025-05-02",
    url: "https://github.com/spring-projects/spring-ai/issues/2969",
};

pub const INVENTED_ARGUMENTS: Evidence = Evidence {
    what: "Invented optional arguments, reported to the Vercel AI SDK",
    date: "2026-01-19",
    url: "https://github.com/vercel/ai/issues/11869",
};

pub const NO_PARAMETERS: Evidence = Evidence {
    what: "A refusal reported to agent-kit",
    date: "2025-02-13",
    url: "https://github.com/inngest/agent-kit/pull/66",
};

pub const RESERVED_NAME: Evidence = Evidence {
    what: "A refusal reported to avante.nvim",
    date: "2025-04-17",
    url: "https://github.com/avante-corp/avante.nvim/issues/1890",
};

pub const HUGE_BOUND: Evidence = Evidence {
    what: "A refusal reported to traceroot",
    date: "2026-08-20",
    url: "https://github.com/traceroot-ai/traceroot/issues/1971",
};
pub const BRACED_ESCAPE: Evidence = Evidence {
    what: "A refusal of a braced Unicode escape, reported to clodex",
    date: "2026-09-09",
    url: "https://github.com/bman654/clodex/issues/198",
};
pub const KEY_PATTERN: Evidence = Evidence {
    what: "A refusal of a `patternProperties` key, reported to clodex",
    date: "2026-09-09",
    url: "https://github.com/bman654/clodex/issues/197",
};
