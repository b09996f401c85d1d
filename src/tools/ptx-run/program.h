/* Starting a program with the stand-ins in place of NVIDIA's libraries. */
#ifndef PTX_RUN_PROGRAM_H
#define PTX_RUN_PROGRAM_H

/* Becomes the program, or else says why not and gives the exit status that a shell would. */
int become_program(char *const *command);

#endif
