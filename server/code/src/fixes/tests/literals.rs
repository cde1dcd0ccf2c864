use super::Frame;

const PYTHON: Frame = Frame {
    file: "tools.py",
    before: "from shared import STRING, NAMES, load\n",
    after: "TOOL = dict(type='function', name='f', strict=True, parameters=schema)\n\
            from openai import OpenAI\nOpenAI().responses.create(model='gpt-5', tools=[TOOL])\n",
    others: &[("shared.py", "STRING = {'type': 'string'}\nNAMES = ['a']\ndef load(): return open('x').read()\n")],
};
const TYPESCRIPT: Frame = Frame {
    file: "tools.ts",
    before: "import { STRING, NAMES } from './shared';\n",
    after: "export const tool = { type: 'function', name: 'f', strict: true, parameters: schema };\n",
    others: &[("shared.ts", "export const STRING = { type: 'string' }, NAMES = ['a'];\n")],
};

#[test]
fn python_gets_its_own_words_and_layout() {
    let title = PYTHON.fixes(
        "open-object",
        "
        schema = {
            'type': 'object',
            'properties': {'a': STRING},
            'required': NAMES,  # all of them
        }",
        "
        schema = {
            'type': 'object',
            'properties': {'a': STRING},
            'required': NAMES,  # all of them
            'additionalProperties': False,
        }",
    );
    assert!(title.contains("additionalProperties"), "{title}");
    PYTHON.fixes(
        "open-object",
        "schema = dict(type='object', properties=dict(a=STRING), required=('a',))",
        "schema = dict(type='object', properties=dict(a=STRING), required=('a',), additionalProperties=False)",
    );
    let title = PYTHON.fixes(
        "optional-property",
        r#"schema = {"type": "object", "properties": {"a": {"type": "string", "enum": ["x"]}}, "required": []}"#,
        r#"schema = {"type": "object", "properties": {"a": {"anyOf": [{"type": "string", "enum": ["x"]}, {"type": "null"}]}}, "required": ["a"]}"#,
    );
    assert!(title.ends_with("(null stands for absence)"), "{title}");
}

#[test]
fn typescript_keeps_its_casts_and_bare_keys() {
    TYPESCRIPT.fixes(
        "open-object",
        "
        const required = ['a'];
        const schema = {
          type: 'object' as const,
          properties: { a: STRING },
          required: (required as string[])
        } as const;",
        "
        const required = ['a'];
        const schema = {
          type: 'object' as const,
          properties: { a: STRING },
          required: (required as string[]),
          additionalProperties: false
        } as const;",
    );
    TYPESCRIPT.fixes(
        "one-of",
        "const schema = { type: 'object', properties: { a: { oneOf: [STRING, { type: 'number' }] as const } } };",
        "const schema = { type: 'object', properties: { a: { anyOf: [STRING, { type: 'number' }] as const } } };",
    );
    TYPESCRIPT.fixes(
        "one-of",
        "const oneOf = [STRING, { type: 'number' }], schema = { type: 'object', properties: { a: { oneOf } } };",
        "const oneOf = [STRING, { type: 'number' }], schema = { type: 'object', properties: { a: { anyOf: oneOf } } };",
    );
}

#[test]
fn methods_beside_a_schema_do_not_matter() {
    let frame = Frame {
        before: "export const tool = { type: 'function', name: 'f', strict: true, async run() {}, stop: () => {},\n",
        after: "get id() { return 1 } };\n",
        ..TYPESCRIPT
    };
    frame.fixes(
        "open-object",
        r#"parameters: {"type": "object", "properties": {}},"#,
        r#"parameters: {"type": "object", "properties": {}, "additionalProperties": false},"#,
    );
}

#[test]
fn constants_stay_as_they_are() {
    PYTHON.fixes(
        "optional-property",
        "schema = {'type': 'object', 'properties': {'a': STRING, 'b': STRING}, 'required': NAMES}",
        "schema = {'type': 'object', 'properties': {'a': STRING, 'b': {**STRING, 'type': ['string', 'null']}}, 'required': [*NAMES, 'b']}",
    );
    TYPESCRIPT.fixes(
        "optional-property",
        "const schema = { type: 'object', properties: { a: STRING, b: { ...STRING, title: 'B' } }, required: [...NAMES] };",
        "const schema = { type: 'object', properties: { a: STRING, b: { ...STRING, type: ['string', 'null'], title: 'B' } }, required: [...NAMES, 'b'] };",
    );
}

#[test]
fn a_constant_s_own_fault_is_mended_in_it() {
    PYTHON.fixes(
        "unsupported-format",
        "
        LINK = {'type': 'string', 'format': 'uri'}
        schema = {'type': 'object', 'properties': {'a': LINK, 'b': LINK}}",
        "
        LINK = {'type': 'string', 'description': 'Constraint: is in the uri format.'}
        schema = {'type': 'object', 'properties': {'a': LINK, 'b': LINK}}",
    );
}

#[test]
fn a_description_is_added_to_as_it_is_written() {
    PYTHON.fixes(
        "unsupported-format",
        r#"
        schema = {"type": "object", "properties": {"a": {
            "type": "string",
            "description": (
                f"Of {load()}, "
                "if any."
            ),
            "format": "uri",
        }}}"#,
        r#"
        schema = {"type": "object", "properties": {"a": {
            "type": "string",
            "description": (
                f"Of {load()}, "
                "if any. Constraint: is in the uri format."
            ),
        }}}"#,
    );
    TYPESCRIPT.fixes(
        "unsupported-format",
        "const A = 'Home.', schema = { type: 'object', properties: { a: { type: 'string', format: 'uri', description: A } } };",
        "const A = 'Home.', schema = { type: 'object', properties: { a: { type: 'string', description: A + ' Constraint: is in the uri format.' } } };",
    );
}

#[test]
fn what_moves_keeps_its_code_and_comments() {
    let inline = Frame {
        before: "from shared import STRING\nTOOL = {\n'type': 'function', 'name': 'f', 'strict': True,\n",
        after: "}\n",
        ..PYTHON
    };
    let title = inline.fixes(
        "root-type",
        "
        'parameters': {
            'type': 'array',  # of names
            'items': STRING,
        },",
        "
        'parameters': {
            'type': 'object',
            'properties': {
                'value': {
                    'type': 'array',  # of names
                    'items': STRING,
                },
            },
            'required': ['value'],
            'additionalProperties': False,
        },",
    );
    assert!(title.ends_with("(changes the answer's shape)"), "{title}");
}

#[test]
fn a_suggestion_is_offered_too() {
    TYPESCRIPT.fixes(
        "misspelt-keyword",
        "const schema = { type: 'object', properties: { a: { type: 'string', maxLenght: 5 } } };",
        "const schema = { type: 'object', properties: { a: { type: 'string', maxLength: 5 } } };",
    );
}

#[test]
fn nothing_is_offered_that_would_reach_other_uses() {
    PYTHON.offers_nothing(
        "optional-property",
        "
        def of(properties): return {'type': 'object', 'properties': properties, 'required': []}
        schema = of({'a': {'type': 'string'}})",
    );
    PYTHON.offers_nothing(
        "unsupported-format",
        "schema = {'type': 'object', 'properties': {'a': {'type': 'string', 'format': 'uri', 'description': load()}}}",
    );
    PYTHON.offers_nothing("optional-property", "schema = {'type': 'object', 'properties': {'a': load()}}");
}
