// Counts the Collatz steps from 27 with the number kept on the operand stack, which javac never does across a loop.
.class public Collatz

.method public static main([Ljava/lang/String;)V
    getstatic java/lang/System.out Ljava/io/PrintStream;
    iconst_0
    istore_1
    bipush 27
test:
    dup
    iconst_1
    if_icmpeq done
    iinc 1 1
    dup
    iconst_1
    iand
    ifne odd
    iconst_1
    iushr
    goto test
odd:
    iconst_3
    imul
    iconst_1
    iadd
    goto test
done:
    pop
    iload_1
    invokevirtual java/io/PrintStream.println(I)V
    return
.end
