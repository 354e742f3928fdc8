// The count of triangles in a view's statistics. The includer binds `totals`.

// Adds to that 64-bit number.
void count_triangles(uint instances, uint each) {
    uint high, low;
    umulExtended(instances, each, high, low);
    if (low != 0u && atomicAdd(totals.triangles.x, low) > ~low) high++;
    if (high != 0u) atomicAdd(totals.triangles.y, high);
}
