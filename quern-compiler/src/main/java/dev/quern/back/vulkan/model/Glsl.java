package dev.quern.back.vulkan.model;

/** The instructions of {@code GLSL.std.450} that Quern uses. A test checks their numbers. */
public enum Glsl {
    ROUND_EVEN(2),
    TRUNC(3),
    F_ABS(4),
    S_ABS(5),
    FLOOR(8),
    CEIL(9),
    SIN(13),
    COS(14),
    TAN(15),
    POW(26),
    EXP(27),
    LOG(28),
    EXP2(29),
    LOG2(30),
    SQRT(31),
    INVERSE_SQRT(32),
    U_MIN(38),
    S_MIN(39),
    U_MAX(41),
    S_MAX(42),
    FMA(50),
    FIND_I_LSB(73),
    FIND_U_MSB(75),
    N_MIN(79),
    N_MAX(80);

    private final int number;

    Glsl(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
