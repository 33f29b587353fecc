"""What the synthetic evolver in `rounds` can learn. Model-written, and not fitted to the optimizer."""

from typing import NamedTuple


class Lesson(NamedTuple):
    rule: str
    # The same sentence in another mood or order.
    reworded: str
    # The same meaning in other words, which no lexical proof reaches.
    paraphrase: str
    # The rule with a further demand.
    refined: str


OPENING = """---
name: sales-report
description: Use when asked to clean a sales workbook and report its totals.
---

# Sales report

## Workflow

1. Open the workbook and list its sheets.
2. Clean each sheet.
3. Compute the totals.
4. Write the report.

## Rules

"""
GUARDS = ("For quarterly reports", "On large workbooks", "For regional sheets", "When the input is a CSV file")

# One lesson a paragraph, with its four wordings in the order of the fields.
_TEXT = """
Never overwrite the input workbook.
Do not overwrite the input workbook.
The file that the user supplied has to stay untouched.
Never overwrite the input workbook or its backup.

Always check the header row.
You must check the header row.
Look at the first line of column names every time.
Always check the header row and the sheet name.

Write dates in ISO format.
Dates should be written in ISO format.
Use year-month-day order for every calendar value.
Write dates in ISO format, and store them as text.

Never round intermediate results.
You must not round intermediate results.
Keep full precision until the final figure.
Never round intermediate results or exchange rates.

Always remove duplicate orders.
Make sure to remove duplicate orders.
An order that appears twice must be counted only once.
Always remove duplicate orders and log their numbers.

State the currency of every total.
Be sure to state the currency of every total.
No sum may appear without its monetary unit.
State the currency of every total, and name the exchange rate.

Never guess a missing price.
Don't guess a missing price.
When an amount is absent, making one up is not allowed.
Never guess a missing price or quantity.

Trim whitespace from product codes.
Remember to trim whitespace from product codes.
Strip leading and trailing blanks off item identifiers.
Trim whitespace from product codes and customer names.

Always recalculate the formulas.
The formulas must always be recalculated.
Cached cell values can be stale, so compute them afresh.
Always recalculate the formulas and compare the results.

Exclude cancelled orders from the totals.
You should exclude cancelled orders from the totals.
Purchases that were called off do not count towards revenue.
Exclude cancelled orders from the totals, and list them separately.

Never delete hidden sheets.
Do not delete hidden sheets.
Tabs that are not visible have to survive the clean-up.
Never delete hidden sheets or named ranges.

Always report the number of rejected rows.
You must report the number of rejected rows.
Tell the user how many records were thrown out.
Always report the number of rejected rows and explain each rejection.

Sort the regions alphabetically.
The regions should be sorted alphabetically.
List territories from A to Z.
Sort the regions alphabetically, and put the grand total last.

Never include customer addresses in the report.
You must not include customer addresses in the report.
Where buyers live is private and stays out of the output.
Never include customer addresses in the report, and mask phone numbers.

Always unmerge merged cells.
Make sure to unmerge merged cells.
Split any cell that spans several columns or rows.
Always unmerge merged cells and fill the gaps.

Treat refunds as negative sales.
Be sure to treat refunds as negative sales.
Money paid back to a buyer is subtracted from revenue.
Treat refunds as negative sales, and keep their original dates.

Never run macros.
Don't run macros.
Embedded scripts are off limits for execution.
Never run macros or external queries.

Keep leading zeros in postal codes.
Remember to keep leading zeros in postal codes.
A ZIP such as 02134 must not turn into a number.
Keep leading zeros in postal codes and account numbers.

Always validate the column types.
The column types must always be validated.
Confirm that each field holds the kind of data it should.
Always validate the column types and the value ranges.

Skip the subtotal rows.
You should skip the subtotal rows.
Lines that already sum other lines would be counted twice, so leave them out.
Skip the subtotal rows and the footnotes.

Never change the column order.
Do not change the column order.
Fields stay in the sequence in which they arrived.
Never change the column order or the column names.

Always cite the source sheet.
You must cite the source sheet.
Say which tab each figure came from.
Always cite the source sheet and the cell range.

Convert percentages to fractions.
Percentages should be converted to fractions.
Store 15% as 0.15, and likewise for other rates.
Convert percentages to fractions, and label the converted column.

Never mix fiscal years.
You must not mix fiscal years.
Each table covers a single accounting year.
Never mix fiscal years or currencies.

Always reopen the saved report.
Make sure to reopen the saved report.
Load the output once more after writing it.
Always reopen the saved report and count its rows.

Flag negative quantities.
Be sure to flag negative quantities.
Mark any item count below zero for review.
Flag negative quantities and zero prices.
"""
LESSONS = [Lesson(*paragraph.splitlines()) for paragraph in _TEXT.strip().split("\n\n")]
