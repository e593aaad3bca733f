package dev.quern.front.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.front.type.CType;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** An object in memory, with what the source promises about it. */
record Memory(Value address, CType type, int alignment, boolean isVolatile) {
    AddressSpace space() {
        return ((Type.Pointer) address.type()).space();
    }
}
