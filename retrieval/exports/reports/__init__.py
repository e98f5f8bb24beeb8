"""A report as a workbook, a chart or a page."""
