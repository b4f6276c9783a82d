from project import PLAN

SECRET = "R1 uses the token hunter2.\nIt tries five times.\n"


def test_the_brief_shows_no_diff_of_a_document_that_was_redacted(project):
    project.finish()
    project.lock(PLAN, SECRET)
    project.commit()
    project.write(PLAN, project.read(PLAN).replace("five", "fifty"))
    project.cli("addendum", PLAN, "--from-edit", "--message", "Five were too few.", "--lock")
    project.commit()
    (item,) = [item for item in project.audit().review.attention if item.kind == "amended"]
    assert any("hunter2" in line for line in item.diff)

    project.lock(PLAN, SECRET.replace("hunter2", "REDACTED"))
    project.cli("waive", "locked-edited", PLAN, "--reason", "A leaked token")
    project.commit()
    for format_ in ("json", "markdown", "html"):
        said = project.run("recursive-gate", "audit", "--format", format_).stdout
        assert "Five were too few." in said and "hunter2" not in said
