"""Findings are where the field is written. A comment `<- name` marks each expected place."""

import pytest

from project import PYDANTIC, ZOD, Project, rules


def write_python_package(project: Project) -> None:
    project.write("app/__init__.py", "")
    project.write(
        "app/parts.py",
        """
        from enum import Enum
        from pydantic import BaseModel, HttpUrl, RootModel
        from pydantic.dataclasses import dataclass
        from typing_extensions import TypedDict

        class Base(BaseModel):
            inherited: HttpUrl  # <- inherited
            replaced: str

        class Size(str, Enum):  # <- Size
            small = '5"'

        class Links(RootModel[list[HttpUrl]]):  # <- Links
            pass

        @dataclass
        class Point:
            pair: tuple[int, int]  # <- pair

        class Labels(TypedDict):
            by_name: dict[str, str]  # <- by_name
        """,
    )
    project.write(
        "app/models.py",
        """
        from typing import Generic, Literal, TypeVar
        from pydantic import BaseModel, ConfigDict, Field, HttpUrl
        from pydantic.alias_generators import to_camel
        from typing_extensions import TypeAliasType
        from .parts import Base, Labels, Links, Point, Size

        T = TypeVar("T")
        Scores = TypeAliasType("Scores", dict[str, int])

        class Page(BaseModel, Generic[T]):
            items: set[T]  # <- items

        class Good(BaseModel):
            kind: Literal["good"]
            url: str

        class Bad(BaseModel):
            kind: Literal["bad"]
            url: HttpUrl  # <- url

        class Order(Base):
            model_config = ConfigDict(alias_generator=to_camel)

            class Inner(BaseModel):
                note: str = "😀"; größe: HttpUrl  # <- größe

            replaced: set[str]  # <- replaced
            home_page: HttpUrl  # <- home_page
            first: str = Field(alias="second")
            second: HttpUrl = Field(  # <- second
                alias="first",
            )
            inlined: Inner = Field(description="The SDK copies the definition here")
            either: Good | Bad = Field(discriminator="kind")  # <- either
            scores: Scores  # <- scores
            later: "Later"
            size: Size
            links: Links
            point: Point
            labels: Labels
            page: Page[int]

        class Later(BaseModel):
            parent: Order | None
            cover: bytes  # <- cover
        """,
    )


@pytest.mark.parametrize("target", ["app/models.py:Order", "app.models:Order", "app.models"])
def test_pydantic_fields(project: Project, target: str) -> None:
    write_python_package(project)
    findings = project.check("--python", target)
    assert project.places(findings) == project.marked_places()
    assert len(findings) == len(project.marked_places())


def write_typescript_modules(project: Project) -> None:
    project.write(
        "src/parts/index.ts",
        """
        import { z } from "zod";

        export interface Erased {
          shared: string;
        }
        export enum Size { Small = "small" }
        export const link = z.url();
        export const unrelated = z.object({ shared: link });
        export const base = z.object({
          inherited: z.url(), // <- inherited
          shared: link, // <- shared
          replaced: z.string(),
        });
        export const plainShape = {
          plain: z // <- plain
            .url(),
        };
        export const address = z
          .object({
            id: z.url(), // <- id
          })
          .meta({ id: String("Address") });
        export const stamped = <T extends z.ZodRawShape>(shape: T) =>
          z.object({
            ...shape,
            stamp: link, // <- stamp
          });
        """,
    )
    project.write("src/more.ts", ZOD + "export const more = z.object({\n  spread: z.url(), // <- spread\n});\n")
    project.write(
        "src/models.ts",
        """
        import { z } from "zod";
        import { Size, address, base, link, plainShape, stamped, type Erased } from "./parts";
        import { more } from "./more.js";

        const local = {
          viaVariable: link, // <- viaVariable
        };
        const wide = z.object({
          picked: link, // <- picked
          dropped: link,
        });
        export const order = base
          .extend({
            ...more.shape,
            ...plainShape,
            ...local,
            replaced: link, // <- replaced
            link, // <- link
            /* 😀 */ "quoted-key": z.url(), // <- "quoted-key"
            size: z.enum(Size),
            home: address.describe("Where it goes"), // <- home
            narrow: wide.pick({ picked: true }),
            made: stamped({
              passed: link, // <- passed
            }),
            nested: z.array(
              z.object({
                nested: z.url().nullable(), // <- nested
              }),
            ),
            either: z.discriminatedUnion("kind", [
              z.object({ kind: z.literal("good"), url: z.string() }),
              z.object({ kind: z.literal("bad"), url: z.url() }), // <- url
            ]),
            get lazy() { // <- lazy
              return z.url();
            },
          })
          .describe("An order");
        """,
    )


@pytest.mark.parametrize("module_type", ["module", "commonjs"])
@pytest.mark.parametrize("compiler", ["tsx", "esbuild", "typescript"])
def test_zod_fields(bare_project: Project, compiler: str, module_type: str) -> None:
    bare_project.install_node_packages("zod", "openai", compiler)
    bare_project.write("package.json", f'{{"type": "{module_type}"}}')
    write_typescript_modules(bare_project)
    findings = bare_project.check("--zod", "src/models.ts")
    assert bare_project.places(findings) == bare_project.marked_places()
    assert set(rules(findings)) == {"unsupported-format", "ref-siblings"}


def test_commonjs_and_zod_mini(project: Project) -> None:
    project.write(
        "models.cjs",
        """
        const z = require("zod/mini");
        module.exports = {
          page: z.object({
            link: z.url(), // <- link
          }),
        };
        """,
    )
    assert project.places(project.check("--zod", "models.cjs")) == project.marked_places()


def test_every_field_without_a_json_schema_is_a_finding(project: Project) -> None:
    project.write(
        "models.py",
        """
        from collections.abc import Callable
        from pydantic import BaseModel

        class Handle: ...
        class Job(BaseModel, arbitrary_types_allowed=True):
            handle: Handle  # <- handle
            steps: list[Callable[[], None]]  # <- steps
        class Unfinished(BaseModel):  # <- Unfinished
            part: "Missing"
        """,
    )
    project.write(
        "models.mjs",
        """
        import { z } from "zod";
        export const job = z.object({
          name: z.string(),
          due: z.date().nullable(), // <- due
          sizes: z.array(z.bigint()), // <- sizes
          length: z.string().transform((text) => text.length), // <- length
        });
        export const broken = z.object({ get part() { return missing; } }); // <- broken
        """,
    )
    findings = project.check("--python", "models.py", "--zod", "models.mjs")
    assert project.places(findings) == project.marked_places()
    assert set(rules(findings)) == {"model-error"}


def test_a_part_is_held_to_the_root_rules_only_when_it_is_named(project: Project) -> None:
    project.write("tags.py", "from pydantic import RootModel\nclass Tags(RootModel[list[str]]): ...")
    project.write("post.py", PYDANTIC + "from tags import Tags\nclass Post(BaseModel):\n    tags: Tags")
    project.write("tags.mjs", ZOD + "export const tags = z.array(z.string());")
    project.write(
        "post.mjs", ZOD + "import { tags } from './tags.mjs';\nexport default z.object({ tags: tags.describe('All') });"
    )
    for flag, extension, name in [("--python", "py", "Tags"), ("--zod", "mjs", "tags")]:
        assert project.check(flag, f"tags.{extension}", flag, f"post.{extension}") == []
        assert "root-type" in rules(project.check(flag, f"tags.{extension}:{name}", flag, f"post.{extension}"))


@pytest.mark.parametrize(
    ("report_format", "place"),
    [
        ("human", "--> models.py:3:5"),
        ("concise", "models.py:3:5: error[map-object]"),
        ("github", "::error file=models.py,line=3,col=5,"),
        ("sarif", '"uri":"models.py"},"region":{"startLine":3,"startColumn":5,'),
        ("junit", 'file="models.py" line="3"'),
    ],
)
def test_every_format_points_into_the_source(project: Project, report_format: str, place: str) -> None:
    project.write("models.py", PYDANTIC + "class M(BaseModel):\n    scores: dict[str, int]")
    assert place in project.run("--check", "--python", "models.py", "--format", report_format).stdout
