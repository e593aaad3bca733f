package dev.quern.builtin.type;

import dev.quern.abi.Access;

/** The reading or the writing end of a pipe. The packet is void in the rows of builtins. */
public record PipeType(CType packet, Access access) implements CType {
    @Override
    public String toString() {
        return access.keyword() + " pipe " + packet;
    }
}
