package dev.quern.cpu;

import dev.quern.ir.Inst;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;

/** Follows a pointer argument through a linked kernel and its callees. */
final class PointerUses {
    private PointerUses() {}

    /** Whether no pointer that is derived from it is written through, stored or converted. */
    static boolean isOnlyRead(Param argument) {
        if (!argument.type().isPointer()) return false;
        var pending = new ArrayDeque<Value>(List.of(argument));
        var seen = new HashSet<Value>();
        while (!pending.isEmpty()) {
            Value pointer = pending.pop();
            if (!seen.add(pointer)) continue;
            for (Inst user :
                    pointer instanceof Param param ? param.users() : ((Inst) pointer).users()) {
                switch (user.op()) {
                    case LOAD, ICMP -> {}
                    case PTRADD, ADDRSPACECAST, PHI, SELECT -> pending.add(user);
                    case MEMCPY -> {
                        if (user.operand(0).equals(pointer)) return false;
                    }
                    case CALL -> {
                        if (user.callee().isDeclaration()) return false;
                        for (Param param : user.callee().params()) {
                            if (user.operand(param.index()).equals(pointer)) pending.add(param);
                        }
                    }
                    default -> {
                        return false;
                    }
                }
            }
        }
        return true;
    }
}
