// One product of a staged sum. Each slab is fetched to registers while the one before it is multiplied.
{
  $CELLS
  {
    let slab = 0u;
    $FETCH
  }
  for (var slab = $SLAB; slab < $DEPTH + $SLAB; slab += $SLAB) {
    $SHARE
    workgroupBarrier();
    if (slab < $DEPTH) {
      $FETCH
    }
    for (var k = 0u; k < $SLAB; k++) {
      $MULTIPLY
    }
    workgroupBarrier();
  }
}
