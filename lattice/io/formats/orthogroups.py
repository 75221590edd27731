"""OrthoFinder's groups: a line for each, with the genes of each species in a column."""

import re
from collections import Counter

from partlat.lattice.errors import InputError, some
from partlat.lattice.io.file import File
from partlat.lattice.io.formats.members import from_members
from partlat.lattice.io.sheet import Row, Sheet
from partlat.lattice.io.source import FileSource

_GROUP = re.compile(r"((?:N\d++\.H)?OG\d{7}\d*+):?")
_GROUP_FIRST = re.compile(rf'^[ "]*+{_GROUP.pattern}"? *+[\t;,|:].*', re.M)
_GROUP_LAST = re.compile(rf"^.*\t{_GROUP.pattern}$", re.M)
_TEXT_LINE = re.compile(r"^ *+OG\d{7}\d*+:", re.M)  # Orthogroups.txt has `OG0000000: a b`
_GROUP_HEADING = re.compile("Orthogroup|HOG", re.I)
_NOT_SPECIES = re.compile("OG|Gene Tree Parent Clade|remarks?|notes|comments?", re.I)
_HEAD = 1 << 15  # characters


def is_orthogroups(file: File) -> bool:
    """Whether each line names another group, and lists genes, not counts or labels."""
    top = file.text[:_HEAD].split("\n")
    head = "\n".join(top[:-1][:200] or top)  # the last line may have been cut
    if file.options.id is not None or re.match(r".*\bTotal\W*\n", head):  # Orthogroups.GeneCount
        return False
    firsts = list(_GROUP_FIRST.finditer(head))
    lines = firsts or list(_GROUP_LAST.finditer(head))
    if any("HOG" in line[1] for line in firsts):
        return True
    if any("\t" in line[0] and ", " in line[0] for line in lines):  # a cell lists several genes
        return len({line[1] for line in lines}) == len(lines)
    cells = [cell for line in firsts for cell in re.findall(r'[^\t;," ][^\t;,"]*+', line[0])]
    return 0 < len(cells) == len(set(cells))


def read_orthogroups(file: File) -> FileSource:
    """The genes of all the species. A name that several species use becomes ``species|gene``."""
    rows = list(Sheet(file, " " if _TEXT_LINE.search(file.text) else None).rows())
    header, start = _header(rows)
    key = next((place for place, name in header.items() if _GROUP_HEADING.fullmatch(name)), 0)
    skipped = {key, *(place for place, name in header.items() if _NOT_SPECIES.fullmatch(name))}
    lists = []  # a group, a species, its genes, and the row's number
    for number, row in rows[start:]:
        cells = dict(enumerate(row))
        if cells == header:
            continue
        group = cells.get(key, "").rstrip(":")
        for place, cell in cells.items():
            if cell and place not in skipped:
                genes = [gene.strip() for gene in cell.split(",") if gene.strip()]
                lists.append((group, header.get(place, ""), genes, number))

    pairs = {(species, gene) for _, species, genes, _ in lists for gene in genes}
    shared = {gene for gene, count in Counter(gene for _, gene in pairs).items() if count > 1}
    if shared:
        file.notes.append(f"put the species before {some(sorted(shared))}, which several have")
    clusters = (
        (group, [f"{species}|{gene}" if gene in shared else gene for gene in genes], number)
        for group, species, genes, number in lists
    )
    return from_members(clusters, "OrthoFinder's ", "give Orthogroups.tsv, which names the species")


def _header(rows: list[Row]) -> tuple[dict[int, str], int]:
    """The heading of each column, if there are any, and where the groups start."""
    for at, row in enumerate(rows):
        if any(map(_GROUP_HEADING.fullmatch, row.cells)):
            return dict(enumerate(row.cells)), at + 1
        if any(map(_GROUP.fullmatch, row.cells)):  # early versions leave the corner blank
            return dict(enumerate(rows[at - 1].cells if at else [])), at
    raise InputError("it has no heading 'Orthogroup', and no group such as OG0000000")
