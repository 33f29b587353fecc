"""Faults of one version of a skill. They are reported, and never fail a check."""

from skillzip_git.contract.changes import Finding
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.front_matter import yaml_fault
from skillzip_git.contract.extraction.references import References
from skillzip_git.contract.memory import Version


def findings(version: Version) -> list[Finding]:
    contract = contract_of(version.text)
    document = contract.document
    found = []
    if fault := yaml_fault(document):
        found.append(Finding("front-matter", (1,), f"The front matter is not valid YAML: {fault}."))
    references = References(contract)
    for reference in references.all if "](#" in version.text else ():
        # "Step 3" and an id may well belong to another file; an anchor cannot.
        if reference.kind == "anchor" and not references.targets(reference):
            found.append(
                Finding("reference", (document.line_at(reference.start),), f"“{reference.text}” matches no heading.")
            )
    return found
