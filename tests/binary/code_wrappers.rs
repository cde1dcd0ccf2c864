//! Sites that a program reaches through its own functions and classes.

use crate::support::marked::{check_marked, places};

const MODELS: &str = "
from pydantic import BaseModel
class Bad(BaseModel):
    tags: set[str]  # error unsupported-keyword
class Unsent(BaseModel):
    tags: set[str]
";

#[test]
fn functions_are_followed_three_deep_and_across_files() {
    let llm = "
from openai import OpenAI
def send(**options):
    return OpenAI().responses.parse(model='gpt-5', **options)
def ask(prompt, shape=None):
    options = {'input': prompt}
    if shape:
        options['text_format'] = shape
    return send(**options)
def extract(shape):
    return ask('', shape)
";
    let main = "from llm import extract as get, ask\nfrom models import *\nget(Bad)\nask('plain text')\nprint(Unsent)";
    assert_eq!(places(&check_marked(&[("models.py", MODELS), ("llm.py", llm), ("main.py", main)])), ["main.py:3"]);
}

#[test]
fn a_wrapper_that_nobody_calls_is_listed_as_unread() {
    let llm = "def ask(client, shape):\n    return client.responses.parse(model='gpt-5', text_format=shape)";
    assert_eq!(places(&check_marked(&[("llm.py", llm)])), ["llm.py:2?"]);
}

#[test]
fn methods_constructors_and_subclasses_give_the_schema() {
    let llm = "
from openai import OpenAI
class Step:
    shape = None
    def __init__(self, own=None):
        self.client, self.own = OpenAI(), own
    def by_argument(self, shape):
        return self.client.responses.parse(model='gpt-5', text_format=shape)
    def by_constructor(self):
        return self.client.responses.parse(model='gpt-5', text_format=self.own)
    def by_class(self):
        return self.client.responses.parse(model='gpt-5', text_format=self.shape)
";
    let uses = [
        "def run(step: Step): step.by_argument(Bad)",
        "Step().by_argument(shape=Bad)",
        "Step(own=Bad)",
        "class Own(Step): shape = Bad",
        "class Own(Step):\n    def __init__(self): super().__init__(Bad)",
    ];
    for usage in uses {
        let main = format!("from llm import Step\nfrom models import Bad\n{usage}");
        let sites = places(&check_marked(&[("models.py", MODELS), ("llm.py", llm), ("main.py", &main)]));
        assert_eq!(Vec::from_iter(sites.iter().filter(|site| !site.ends_with('?'))), ["main.py:3"], "{usage}");
    }
}

#[test]
fn a_callers_arguments_choose_the_branch_and_the_provider() {
    let llm = "
import anthropic, openai
def ask(shape, vendor):
    if vendor == 'anthropic':
        return anthropic.Anthropic().messages.parse(model='claude', output_format=shape)
    return openai.OpenAI().responses.parse(model='gpt-5', text_format=shape)
";
    let main = "from llm import ask\nfrom models import *\nask(Bad, 'openai')\nask(Unsent, 'anthropic')";
    let sites = check_marked(&[("models.py", MODELS), ("llm.py", llm), ("main.py", main)]);
    assert_eq!(Vec::from_iter(sites.iter().map(|site| site["provider"].as_str().unwrap())), ["openai", "other"]);
}

#[test]
fn typescript_wrappers_take_their_options_apart() {
    let llm = "
import { openai } from '@ai-sdk/openai';
import { generateObject } from 'ai';
export class Llm {
  constructor(private readonly model = openai('gpt-5')) {}
  ask = async ({ shape, ...rest }) => generateObject({ model: this.model, schema: shape, ...rest });
}
export const llm = new Llm();
";
    let main = "
import { z } from 'zod';
import { llm } from './llm';
llm.ask({ shape: z.object({ a: z.string().optional() }), prompt: '' }); // error optional-property
llm.ask({ shape: z.object({ a: z.string().optional() }), providerOptions: { openai: { strictJsonSchema: false } } });
";
    assert_eq!(places(&check_marked(&[("llm.ts", llm), ("main.ts", main)])), ["main.ts:4", "main.ts:5"]);
}

#[test]
fn a_tool_is_listed_once_where_it_is_written() {
    let tools = "
export const tools = [
  { type: 'function', name: 'sent', strict: true, parameters: { type: 'object', properties: {} } }, // error open-object
];
export const spare = { type: 'function', name: 'spare', strict: true, parameters: { type: 'string' } }; // error root-type
export const route = { name: 'home', parameters: ['id'] };
";
    let main = "import OpenAI from 'openai';\nimport { tools } from './tools';\nconst client = new OpenAI();\n\
                client.responses.create({ input: '', tools });\nclient.responses.create({ input: 'again', tools });";
    assert_eq!(places(&check_marked(&[("tools.ts", tools), ("main.ts", main)])), ["tools.ts:3", "tools.ts:5"]);
}

#[test]
fn a_wrapper_that_tests_its_argument_sends_it_one_way() {
    for test in [
        "isinstance(shape, dict)",
        "not issubclass(shape, BaseModel)",
        "shape is str",
        "not hasattr(shape, 'model_fields')",
    ] {
        let main = format!(
            "from openai import OpenAI\nfrom models import *\ndef ask(shape):\n    if {test}:\n        \
             return OpenAI().chat.completions.create(response_format=shape)\n    \
             return OpenAI().chat.completions.parse(response_format=shape)\nask(Bad)"
        );
        assert_eq!(places(&check_marked(&[("models.py", MODELS), ("main.py", &main)])), ["main.py:7"], "{test}");
    }
}

#[test]
fn a_method_that_only_has_the_wrappers_name_is_no_error() {
    let llm = "class Llm:\n    def extract(self, shape):\n        return self.client.responses.parse(model='gpt-5', text_format=shape)";
    let main = "from models import *\nfrom crawler import App\ndef f(app: App): app.extract(Unsent)\ndef g(app): app.extract(Bad)";
    let models = MODELS.replace("# error", "# warning");
    assert_eq!(places(&check_marked(&[("models.py", &models), ("llm.py", llm), ("main.py", main)])), ["main.py:4"]);
}

#[test]
fn a_wrapper_may_come_from_a_factory() {
    let llm = "import { openai } from '@ai-sdk/openai';\nimport { generateObject } from 'ai';\n\
               export function make() { return async (options) => generateObject({ ...options, model: openai('gpt-5') }); }";
    let main = "import { z } from 'zod';\nimport { make } from './llm';\nconst ask = make();\n\
                ask({ schema: z.object({ a: z.string().optional() }) }); // error optional-property";
    assert_eq!(places(&check_marked(&[("llm.ts", llm), ("main.ts", main)])), ["main.ts:4"]);
}

#[test]
fn a_literal_whose_repaired_copy_is_sent_has_no_fault() {
    let main = "
import OpenAI from 'openai';
const drafts = [{ type: 'function', name: 'a', strict: true, parameters: { type: 'object', properties: {} } }];
const tools = drafts.map((it) => ({ ...it, parameters: { ...it.parameters, additionalProperties: false } }));
new OpenAI().responses.create({ input: '', tools });
";
    assert_eq!(check_marked(&[("main.ts", main)]).len(), 1);
}
