/* Loads a plug-in twice. A thread that is older than the first load uses it, and outlives it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t turn;
static int (*step)(void);

static void *load(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    *(void **)&step = dlsym(plugin, "plugin_step");
    return plugin;
}

static void *older_thread(void *unused)
{
    pthread_barrier_wait(&turn);
    printf("thread %d\n", step());
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_barrier_init(&turn, NULL, 2);
    if (argc != 2 || pthread_create(&thread, NULL, older_thread, NULL) != 0)
        return 1;
    void *plugin = load(argv[1]);
    printf("main %d\n", step());
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    dlclose(plugin);
    pthread_barrier_wait(&turn);
    pthread_join(thread, NULL);

    plugin = load(argv[1]);
    printf("again %d\n", step());
    return dlclose(plugin);
}
