package dev.quern.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.ir.Function;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.junit.jupiter.api.Test;

class AddressTest {
    private static Value pointerOf(Function fn, Op access) {
        return Snippets.last(fn, access).operand(0);
    }

    @Test
    void constantOffsetsAreKeptApartFromTheBase() {
        Function fn = Snippets.kernel("int *row = p + n; row[3] = row[1];");
        Address written = Address.of(pointerOf(fn, Op.STORE));
        Address read = Address.of(pointerOf(fn, Op.LOAD));
        assertEquals(new Address(fn.param(0), read.base(), 12), written);
        assertFalse(read.mayOverlap(8, written, 4));
        assertTrue(read.mayOverlap(9, written, 4));
    }

    @Test
    void anOriginIsFoundThroughALoop() {
        Function fn = Snippets.kernel("for (global int *at = p + 1; n--; at += m) *at = 0;");
        assertEquals(fn.param(0), new PointerOrigins(fn).of(pointerOf(fn, Op.STORE)));
    }

    @Test
    void aChoiceBetweenBuffersIsItsOwnOrigin() {
        Function fn = Snippets.kernel("for (global int *at = p; n--; at = q) at[m] = 0;");
        assertTrue(new PointerOrigins(fn).of(pointerOf(fn, Op.STORE)).is(Op.PHI));
    }
}
