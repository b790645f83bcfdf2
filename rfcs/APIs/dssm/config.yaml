# In PaddleRec's layout of May 2020. `python -m dssm prepare FOLDER` copies this file, and sets its workspace.
epochs: 14
device: cpu
workspace: "FOLDER"

dataset:
  - name: dataset_train
    batch_size: 32
    data_path: "{workspace}/data/train"
    data_converter: "{workspace}/synthetic_reader.py"
  - name: dataset_infer
    batch_size: 256
    data_path: "{workspace}/data/test"
    data_converter: "{workspace}/synthetic_reader.py"

hyper_parameters:
  optimizer:
    class: sgd
    learning_rate: 0.4
    # Cycles of 2, 4 and 8 epochs, so the run ends at the bottom of one.
    lr_scheduler:
      class: CosineAnnealingWarmRestarts
      T_0: 2
      T_mult: 2
  seed: 0
  TRIGRAM_D: 1000
  NEG: 4
  fc_sizes: [64, 32]
  fc_acts: [tanh, tanh]

epoch:
  trainer_class: single
  save_checkpoint_interval: 4
  save_checkpoint_path: "{workspace}/checkpoints"
  save_inference_interval: 14
  save_inference_path: "{workspace}/inference"
  save_inference_feed_varnames: [query, doc_pos]
  save_inference_fetch_varnames: [cos_sim_0.tmp_0]

executor:
  - name: train
    model: "{workspace}/model.py"
    dataset_name: dataset_train
    is_infer: false
  - name: infer
    model: "{workspace}/model.py"
    dataset_name: dataset_infer
    is_infer: true
