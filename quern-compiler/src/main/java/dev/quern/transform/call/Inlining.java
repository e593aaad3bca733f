package dev.quern.transform.call;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.BlockExpansion;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** The mechanics of inlining one call. */
public final class Inlining {
    private Inlining() {}

    /**
     * Replaces a call with its callee's body. Code with no location takes the call's, and the rest
     * adds the call to its own.
     */
    public static void inline(Inst call) {
        Function callee = call.callee();
        Block before = call.parent();
        var cloner = new Cloner(before.function());
        Builder b = Builder.before(call);
        for (Param param : callee.params())
            cloner.map(param, BlockExpansion.copyFor(param, call.operand(param.index()), b));
        Block after = before.splitAt(Objects.requireNonNull(call.next()));
        cloner.copyBlocks(callee.blocks());
        var returns = new ArrayList<Inst>();
        var locations = new Locations(call);
        for (Block original : callee.blocks()) adopt(cloner.copyOf(original), locations, returns);
        Builder.before(call).jump(cloner.copyOf(callee.entry()));
        if (!call.type().isVoid()) call.replaceUsesWith(result(call, returns, after));
        call.erase();
        for (Inst ret : returns) {
            Builder.before(ret).jump(after);
            ret.erase();
        }
    }

    private static void adopt(Block block, Locations locations, List<Inst> returns) {
        Block entry = block.function().entry();
        for (Inst inst : block) {
            inst.setLocation(locations.ofCopy(inst.location()));
            if (inst.op() == Op.RET) returns.add(inst);
            if (inst.op() != Op.ALLOCA) continue;
            inst.detach();
            entry.insert(inst, entry.first());
        }
    }

    /** The locations of one call's code. Those that shared a list of calls still do. */
    private static final class Locations {
        private final Inst call;
        private final IdentityHashMap<List<Location.Call>, List<Location.Call>> longer =
                new IdentityHashMap<>(2);

        // Neighbours mostly share a list, and then need no look-up.
        private @Nullable List<Location.Call> latest;
        private List<Location.Call> extended = List.of();

        Locations(Inst call) {
            this.call = call;
        }

        @SuppressWarnings("ReferenceEquality")
        @Nullable Location ofCopy(@Nullable Location original) {
            Location site = call.location();
            if (original == null) return site;
            if (site == null) return original;
            if (original.calls() != latest) {
                latest = original.calls();
                List<Location.Call> known = longer.get(latest);
                extended =
                        known != null ? known : original.within(call.callee().name(), site).calls();
                longer.put(latest, extended);
            }
            return new Location(original.file(), original.line(), original.column(), extended);
        }
    }

    private static Value result(Inst call, List<Inst> returns, Block after) {
        if (returns.isEmpty()) return Constant.undefined(call.type());
        if (returns.size() == 1) return returns.getFirst().operand(0);
        Inst phi = Builder.phi(after, call.type());
        for (Inst ret : returns) phi.add(ret.operand(0), ret.parent());
        return phi;
    }
}
