from pathlib import Path

import pytest

from project import Project


@pytest.fixture
def bare_project(tmp_path: Path) -> Project:
    """It has no node_modules."""
    return Project.create(tmp_path)


@pytest.fixture
def project(bare_project: Project) -> Project:
    bare_project.install_node_packages("zod", "openai")
    return bare_project
