.class public Subroutines
.version 49

// Local 2 holds another type for each caller, and the calls are in a loop.
.method public static shared(I)J
    iconst_3
    istore_1
again:
    iload_0
    i2f
    fstore_2
    jsr twice
    fload_2
    f2i
    iload_0
    iadd
    istore_0
    iload_0
    i2l
    lstore_2
    jsr twice
    iinc 1 -1
    iload_1
    ifgt again
    lload_2
    iload_0
    i2l
    ladd
    lreturn
twice:
    astore 4
    jsr step
    jsr step
    ret 4
step:
    astore 5
halve:
    iload_0
    iconst_2
    idiv
    dup
    istore_0
    bipush 100
    if_icmpgt halve
    iinc 0 7
    ret 5
.end

// As old compilers wrote `finally`.
.method public static cleanUp(II)I
from:
    iload_0
    iload_1
    idiv
    istore_2
to: jsr finally
    iload_2
    ireturn
thrown:
    astore_2
    jsr finally
    aload_2
    athrow
finally:
    astore_3
    iload_0
    iconst_3
    if_icmplt done
    iload_0
    ireturn
done:
    ret 3
    .catch any from from to to using thrown
.end
