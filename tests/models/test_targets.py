"""A folder or a package as the target, and `schema-lsp: ignore` in the models' source."""

import pytest

from project import FILE_FOR, PYDANTIC, ZOD, Project, rules

COMMENT = {"--python": "#", "--zod": "//"}
IGNORE = "schema-lsp: ignore unsupported-format"


def model(flag: str, name: str, *, above: str = "", beside: str = "") -> str:
    """Its one finding is `unsupported-format`, on the line that `beside` ends."""
    if flag == "--python":
        return (
            f"{PYDANTIC}from pydantic import HttpUrl\n{above}\nclass {name}(BaseModel):\n    site: HttpUrl {beside}\n"
        )
    return f"{ZOD}{above}\nexport const {name} = z.object({{\n  site: z.url(), {beside}\n}});\n"


def write_package(project: Project, folder: str) -> None:
    project.write(f"{folder}/__init__.py", "")
    project.write(f"{folder}/orders.py", model("--python", "Order", beside="# <- site"))
    project.write(f"{folder}/people/__init__.py", "")
    project.write(f"{folder}/people/users.py", model("--python", "User", beside="# <- site"))


@pytest.mark.parametrize(
    ("folder", "target"),
    [("shop", "shop"), ("shop", "shop/"), ("shop/models", "shop.models"), ("src/shop", "shop"), ("src/shop", "src")],
)
def test_a_package_stands_for_its_modules(project: Project, folder: str, target: str) -> None:
    write_package(project, folder)
    assert project.places(project.check("--python", target)) == project.marked_places()


@pytest.mark.parametrize("flag", FILE_FOR)
def test_a_folder_stands_for_its_files(project: Project, flag: str) -> None:
    marker = f"{COMMENT[flag]} <- site"
    project.write(f"lib/{FILE_FOR[flag]}", model(flag, "Order", beside=marker))
    project.write(f"lib/deep/more_{FILE_FOR[flag]}", model(flag, "User", beside=marker))
    project.write(f"other/{FILE_FOR[flag]}", model(flag, "Elsewhere"))
    assert project.places(project.check(flag, "lib")) == project.marked_places()


def test_a_model_that_another_module_holds_is_reported_once(project: Project) -> None:
    write_package(project, "shop")
    project.write("shop/carts.py", PYDANTIC + "from .orders import Order\nclass Cart(BaseModel):\n    order: Order\n")
    assert rules(project.check("--python", "shop")) == ["unsupported-format"] * 2


def test_modules_with_no_sign_of_a_model_are_not_run(project: Project) -> None:
    write_package(project, "shop")
    project.write("shop/deploy.py", "raise SystemExit('it ran')\n")
    project.write("shop/__main__.py", PYDANTIC + "raise SystemExit('it ran')\n")
    project.write("shop/schemas.mjs", model("--zod", "Order", beside="// <- site"))
    project.write("shop/deploy.mjs", "throw new Error('it ran');\n")
    assert project.places(project.check("--python", "shop", "--zod", "shop")) == project.marked_places()


def test_a_failed_import_does_not_stop_the_other_modules(project: Project) -> None:
    write_package(project, "shop")
    project.write("shop/broken.py", PYDANTIC + "raise RuntimeError('no key')\n")
    result = project.run("--check", "--python", "shop")
    assert result.returncode == 2
    assert "broken.py" in result.stderr
    assert "users.py" in result.stdout


@pytest.mark.parametrize(("flag", "text"), [("--python", PYDANTIC), ("--zod", ZOD)])
def test_a_folder_with_no_model_fails(project: Project, flag: str, text: str) -> None:
    project.write(f"lib/{FILE_FOR[flag]}", text)
    project.failure(flag, "lib")


@pytest.mark.parametrize("flag", FILE_FOR)
@pytest.mark.parametrize("place", ["beside", "above"])
def test_a_directive_hides_a_finding(project: Project, flag: str, place: str) -> None:
    project.write(FILE_FOR[flag], model(flag, "Order", **{place: f"{COMMENT[flag]} {IGNORE} because it is checked"}))
    assert project.check(flag, FILE_FOR[flag]) == []


@pytest.mark.parametrize("flag", FILE_FOR)
def test_a_directive_at_the_top_covers_the_file(project: Project, flag: str) -> None:
    project.write(FILE_FOR[flag], f"{COMMENT[flag]} {IGNORE}\n\n{model(flag, 'Order')}")
    assert project.check(flag, FILE_FOR[flag]) == []


@pytest.mark.parametrize("flag", FILE_FOR)
def test_a_directive_hides_only_its_own_rule(project: Project, flag: str) -> None:
    project.write(FILE_FOR[flag], model(flag, "Order", beside=f"{COMMENT[flag]} schema-lsp: ignore tuple"))
    assert "unsupported-format" in rules(project.check(flag, FILE_FOR[flag]))


@pytest.mark.parametrize("flag", FILE_FOR)
def test_a_walk_does_not_call_a_directive_unused_that_the_flag_uses(project: Project, flag: str) -> None:
    project.write(FILE_FOR[flag], model(flag, "Order", beside=f"{COMMENT[flag]} {IGNORE}"))
    assert project.check(".", flag, FILE_FOR[flag]) == []
