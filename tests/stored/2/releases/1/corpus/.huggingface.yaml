{
 "configs": [
  {
   "config_name": "default",
   "data_files": [
    {
     "split": "train",
     "path": "kept/*.parquet"
    }
   ]
  },
  {
   "config_name": "removed",
   "data_files": [
    {
     "split": "train",
     "path": "removed/*.parquet"
    }
   ]
  },
  {
   "config_name": "rejected",
   "data_files": [
    {
     "split": "train",
     "path": "rejected/*.parquet"
    }
   ]
  }
 ]
}