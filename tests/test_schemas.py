import pytest
from support import INCIDENT_SCHEMA, ROOT

from sctg.core.errors import SchemaError
from sctg.core.schema import built_in_names, load_schema, schema_from_table


def test_a_file_saved_on_windows_is_the_same_schema(tmp_path):
    (tmp_path / "clean.toml").write_text(INCIDENT_SCHEMA)
    (tmp_path / "windows.toml").write_text(INCIDENT_SCHEMA, encoding="utf-8-sig", newline="\r\n")
    schema = load_schema(str(tmp_path / "clean.toml"))
    assert schema.role_ids == ["impact", "cause"]
    assert load_schema(str(tmp_path / "windows.toml")) == schema == schema_from_table(schema.as_table(), "stored")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('label = "Cause"', "", r'role 2 \(cause\): needs "label"'),
        ('"cause"', '"impact"', r"role 2 \(impact\): repeats"),
        ('"cause"', '"none"', r"role 2 \(none\): the id"),
        ('"incident"', "incident", "line 2"),
        ('label = "Cause"', 'lable = "Cause"', 'has "lable"; did you mean "label"'),
        ('label = "Cause"', 'label = "Cause"\nverbs = "broke"', '"verbs" must be a list of words'),
        ('report"', 'report"\n[templates]\nshort = ["impact", "fix"]', "templates.short has 'fix'"),
        ('report"', 'report"\n[rules]\ndecides = "fix"', "rules.decides is 'fix'"),
        ('report"', 'report"\n[decoding]\ntop_p = 8', "decoding.top_p"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, old, new, message):
    (tmp_path / "bad.toml").write_text(INCIDENT_SCHEMA.replace(old, new))
    with pytest.raises(SchemaError, match=message):
        load_schema(str(tmp_path / "bad.toml"))


def test_no_stage_knows_a_role_by_name():
    stages = [path for path in (ROOT / "sctg").rglob("*.py") if path.parent.name != "cli"]
    source = "".join(path.read_text() for path in stages)
    names = [role for name in built_in_names() for role in load_schema(name).role_ids]
    assert len(names) == 15
    assert [name for name in names if f'"{name}"' in source] == []
