package dev.quern.front.c.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** An object in memory, with what the source promises about it. */
record StoredObject(Value address, CType type, int alignment, boolean isVolatile) {
    AddressSpace space() {
        return ((Type.Pointer) address.type()).space();
    }
}
