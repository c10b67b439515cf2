"""What a student works with: the workbook, its outputs and its journal."""
