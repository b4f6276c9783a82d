from approvers import requiring, signatures
from project import PLAN

from faults import fault


@fault
def approval_missing(project, broken):
    lead = requiring(project, "plan")
    project.finish()
    if not broken:
        lead.approve(PLAN)
    return PLAN


@fault
def approval_invalid(project, broken):
    approval_missing(project, broken=False)
    (file,) = signatures(project)
    file.write_bytes(file.read_bytes().replace(*((b"07-export", b"08-export") if broken else (b"\n", b"\r\n"))))
    return PLAN
