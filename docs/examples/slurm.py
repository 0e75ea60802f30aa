"""Start a Dask cluster under Slurm, and print the address to give to --scheduler."""

from dask_jobqueue import SLURMCluster

# Short runs need a process for each core.
cluster = SLURMCluster(cores=16, processes=16, memory="16GB", walltime="01:00:00")
cluster.scale(jobs=4)
print(cluster.scheduler_address)
input("Press Enter to shut the cluster down.")
