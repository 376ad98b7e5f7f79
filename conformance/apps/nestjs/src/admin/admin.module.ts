import { Module } from '@nestjs/common';
import { AdminController } from './admin.controller';
import { LabelsController } from './labels.controller';

@Module({ controllers: [AdminController, LabelsController] })
export class AdminModule {}
