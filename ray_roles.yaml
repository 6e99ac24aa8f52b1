# The IAM roles that ray_cluster.yaml names, as a CloudFormation template. docs/clusters.md has the steps.
AWSTemplateFormatVersion: "2010-09-09"
Description: Roles for the head and the workers of unigraphy's Ray cluster

Parameters:
  Bucket:
    Type: String
    Description: The S3 bucket with the texts and the output. A star stands for any letters.

Resources:
  Storage:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:ListBucket, s3:GetBucketLocation, s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
            Resource:
              - Fn::Sub: arn:${AWS::Partition}:s3:::${Bucket}
              - Fn::Sub: arn:${AWS::Partition}:s3:::${Bucket}/*

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns: [{Ref: Storage}]

  HeadRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns: [{Ref: Storage}]
      Policies:
        - PolicyName: start-workers
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [ec2:Describe*, ec2:RunInstances, ec2:TerminateInstances, ec2:CreateTags, ec2:DeleteTags]
                Resource: "*"
              - Effect: Allow # to start a worker with its role, which Ray's own default role may not
                Action: iam:PassRole
                Resource: {Fn::GetAtt: [WorkerRole, Arn]}
              - Effect: Allow # to look up the newest image
                Action: ssm:GetParameters
                Resource: {Fn::Sub: "arn:${AWS::Partition}:ssm:*::parameter/aws/service/deeplearning/*"}

  Head:
    Type: AWS::IAM::InstanceProfile
    Properties: {InstanceProfileName: unigraphy-head, Roles: [{Ref: HeadRole}]}

  Worker:
    Type: AWS::IAM::InstanceProfile
    Properties: {InstanceProfileName: unigraphy-worker, Roles: [{Ref: WorkerRole}]}
