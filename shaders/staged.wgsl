// For large products: a workgroup copies slabs of both operands to workgroup memory, so that each element is fetched,
// and its patch index worked out, once for the whole block. Each thread keeps a tile of results in registers.
fn $NAME(band: u32, group: u32, local: u32) {
  let plane = group / ($ROW_BLOCKS * $COLUMN_BLOCKS);
  let block_row = group / $COLUMN_BLOCKS % $ROW_BLOCKS * $BLOCK_ROWS * $TILE_ROWS;
  let block_column = group % $COLUMN_BLOCKS * $BLOCK_COLUMNS * $TILE_COLUMNS;
  let row_place = local / $BLOCK_COLUMNS;
  let column_place = local % $BLOCK_COLUMNS;
  $TOTALS
  $TERMS
  let first_row = block_row + row_place * $TILE_ROWS;
  let first_column = block_column + column_place * $TILE_COLUMNS;
  let row_end = $ROWS;
  $FINISH
}
