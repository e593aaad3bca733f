package dev.quern.back.simd.prepare;

import dev.quern.abi.ImageField;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.transform.FunctionPass;

import java.util.List;

/** Puts what the variant knows of the arguments into the kernel. */
record BindArguments(Variant variant) implements FunctionPass {

    @Override
    public boolean run(Function fn) {
        if (!fn.isKernel()) return false;
        Builder b = Builder.before(fn.entry().afterPhis());
        for (Param param : fn.params()) {
            switch (variant.arguments().get(param.index())) {
                case Variant.Unknown _,
                        Variant.Counters _,
                        Variant.Room _,
                        Variant.Regions _,
                        Variant.ReadOnly _ -> {}
                case Variant.Aligned _ -> {
                    Inst aligned = b.op(Op.AND, Constant.zero(param.type()), -variant.lanes());
                    param.replaceUsesWith(aligned);
                    aligned.setOperand(0, param);
                }
                case Variant.Exactly(long bits) ->
                        param.replaceUsesWith(
                                param.type().equals(Type.Handle.SAMPLER)
                                        ? b.emit(
                                                Op.MAKE_SAMPLER,
                                                param.type(),
                                                Constant.of(Type.I32, bits))
                                        : Constant.of(param.type(), bits));
                case Variant.Format format -> bindFormat(param, format);
            }
        }
        return true;
    }

    private static void bindFormat(Param image, Variant.Format format) {
        for (Inst user : List.copyOf(image.users())) {
            if (user.op() != Op.IMAGE_INFO) continue;
            ImageField field =
                    ImageField.numbered((int) ((Constant.Scalar) user.operand(1)).bits());
            if (field.isFormat())
                user.replaceWith(
                        Constant.i32(
                                field == ImageField.CHANNEL_ORDER
                                        ? format.order()
                                        : format.type()));
        }
    }
}
